"""Types and JSON Schemas: the template that asks for one, and reading an answer as one."""

from toon._schema.templates import END_OF_TEMPLATE, template
from toon._schema.tree import Leaf, Tree, toon_tree
from toon._schema.typed import Target

__all__ = ["END_OF_TEMPLATE", "Leaf", "Target", "Tree", "template", "toon_tree"]
