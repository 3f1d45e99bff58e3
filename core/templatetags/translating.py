"""Replaces Django's `{% translate %}` tag with one that looks a fixed text up only once for each language."""

from django import template
from django.template import Context, Node
from django.template.base import Parser, Token
from django.templatetags import i18n
from django.utils.translation import get_language

register = template.Library()


class FixedTranslation(Node):
    """Wraps the node for a text that never changes, and remembers what it renders in each language."""

    def __init__(self, translation: Node) -> None:
        self.translation = translation
        self.by_language: dict[str | None, str] = {}

    def render(self, context: Context) -> str:
        language = get_language()
        if language not in self.by_language:
            self.by_language[language] = self.translation.render(context)
        return self.by_language[language]


@register.tag
def translate(parser: Parser, token: Token) -> Node:
    """Works as Django's tag does. Only a quoted text with no filter and no option is remembered."""
    node = i18n.do_translate(parser, token)
    _tag, text, *options = token.split_contents()
    is_quoted = text[0] in "'\"" and text[-1] == text[0]
    if is_quoted and not options and not node.filter_expression.filters:
        return FixedTranslation(node)
    return node
