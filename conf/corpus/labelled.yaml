# Your own text and hypothesis, for `stichos sweep` and `stichos divide`.
kind: labelled
name: null
text: null    # a file, a folder of books or a Text-Fabric dataset
range: null   # such as 'Isa 40-66'
format: null  # told from the content unless given
labels: null  # CSV, TSV or .xlsx; without labels the text is explored, not tested
column: null  # the column of labels, where the file has several
contrast: []  # [P,H] for only some of the labels, or [P] for one against the rest
labelled_only: false  # leave out the verses without a label, which otherwise shape the clusters too
