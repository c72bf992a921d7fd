"""Functions that are copied into exported modules, without their annotations. debye itself never calls them.

They may use parsel, the standard library and each other. A `node` is a parsel selector, and an `element` is lxml's.
"""
