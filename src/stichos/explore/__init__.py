"""Distances, trees and maps of whole texts."""
