"""The rules that could be meant: features of elements, readings, cuts and framings."""
