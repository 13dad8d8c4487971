"""How many of a treebank's arcs do the models' trees have?"""
