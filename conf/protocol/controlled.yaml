# @package _global_
# Each seed holds out whole known documents, which become the controls.
protocol: controlled
