"""Writes a template's tags as Python source, and renders templates with the functions that come of it."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

from django.template import Context, Engine, Node, Template
from django.template.base import TextNode, VariableNode
from django.template.defaulttags import CycleNode, ForNode, IfChangedNode, IfNode, SpacelessNode, WithNode
from django.template.library import SimpleNode
from django.template.loader_tags import IncludeNode
from django.templatetags.i18n import BlockTranslateNode
from django.utils.html import strip_spaces_between_tags
from django.utils.translation import gettext
from template_partials.templatetags.partials import DefinePartialNode, RenderPartialNode  # type: ignore[import-untyped]

from core.templatetags.translating import FixedTranslation
from core.templating import expressions, runtime
from core.templating.runtime import Variables
from core.templating.source import Render, Source
from core.web.language import language_code


def render(template_name: str, variables: Mapping[str, object]) -> str:
    """Returns a template's text in the active language. The variables must be plain data, such as views."""
    return _render_named(template_name, language_code(), dict(variables))


@cache
def template_named(name: str) -> Template:
    return Engine.get_default().get_template(name)


def _render_named(template_name: str, language: str | None, variables: Variables) -> str:
    return compiled(template_named(template_name), language)(variables)


@cache
def compiled(template: Template, language: str | None) -> Render:
    """Returns the function for a template or a partial. Its fixed texts are in the language, which must be active."""
    source = Source(template.name)
    _write_nodes(source, "variables", template.nodelist)
    return source.to_function()


def _write_nodes(source: Source, scope: str, nodes: Iterable[Node]) -> None:
    """Adds the source for some nodes. `scope` is the name of the dictionary that holds their variables."""
    for node in nodes:
        _write_node(source, scope, node)


def _write_node(source: Source, scope: str, node: Any) -> None:
    match node:
        case TextNode():
            source.output(repr(str(node.s)))
        case FixedTranslation():
            source.output(repr(str(node.render(Context()))))
        case BlockTranslateNode(plural=None | [], message_context=None, asvar=None):
            _write_sentence(source, scope, node)
        case VariableNode():
            source.output(source.call(runtime.as_html, expressions.value(source, scope, node.filter_expression)))
        case IfNode():
            _write_if(source, scope, node)
        case ForNode() if not node.get_nodes_by_type((CycleNode, IfChangedNode)):  # type: ignore[arg-type]
            # Those two tags remember things from round to round, so a loop that has them is left to Django.
            _write_for(source, scope, node)
        case WithNode():
            _write_with(source, scope, node)
        case SpacelessNode():
            _write_spaceless(source, scope, node)
        case SimpleNode(takes_context=None | False, target_var=None):
            _write_simple_tag(source, scope, node)
        case IncludeNode(isolated_context=False):
            _write_include(source, scope, node)
        case DefinePartialNode():
            if node.inline:
                _write_nodes(source, scope, node.nodelist)
        case RenderPartialNode():
            _write_partial(source, scope, node)
        case _:
            source.output(source.call(runtime.render_by_django, source.name_for(node), scope))


def _write_sentence(source: Source, scope: str, node: Any) -> None:
    """Adds a `blocktranslate` tag. Its translation has a `%(name)s` for each of its variables."""
    english, names = node.render_token_list(node.singular)
    pairs = []
    for name in names:
        if name in node.extra_context:
            value = expressions.value(source, scope, node.extra_context[name])
        else:
            value = f"{scope}.get({name!r}, '')"
        pairs.append(f"{name!r}: {source.call(runtime.as_html, value)}")
    source.output(f"{gettext(english)!r} % {{{', '.join(pairs)}}}")


def _write_if(source: Source, scope: str, node: IfNode) -> None:
    keyword = "if"
    for condition, nodes in node.conditions_nodelists:
        if condition is None:
            header = "else:"
        else:
            header = f"{keyword} {expressions.condition(source, scope, condition)}:"
        with source.block(header):
            _write_nodes(source, scope, nodes)
        keyword = "elif"


def _write_for(source: Source, scope: str, node: Any) -> None:
    items = source.new_local("items")
    sequence = expressions.value(source, scope, node.sequence, if_missing=None)
    source.line(f"{items} = {source.call(runtime.items_of, sequence, repr(node.is_reversed))}")

    inner_scope = source.new_local("variables")
    rounds = source.call(runtime.rounds_of_loop, scope, repr(node.loopvars), items)
    with source.block(f"if {items}:"), source.block(f"for {inner_scope} in {rounds}:"):
        _write_nodes(source, inner_scope, node.nodelist_loop)
    with source.block("else:"):
        _write_nodes(source, scope, node.nodelist_empty)


def _write_with(source: Source, scope: str, node: WithNode) -> None:
    inner_scope = source.new_local("variables")
    source.line(f"{inner_scope} = {scope} | {expressions.dictionary(source, scope, node.extra_context)}")
    _write_nodes(source, inner_scope, node.nodelist)


def _write_spaceless(source: Source, scope: str, node: SpacelessNode) -> None:
    earlier_html = source.new_local("earlier_html")
    source.line(f"{earlier_html} = html")
    source.line("html = ''")
    _write_nodes(source, scope, node.nodelist)
    source.line(f"html = {earlier_html} + {source.call(strip_spaces_between_tags, 'html.strip()')}")


def _write_simple_tag(source: Source, scope: str, node: SimpleNode) -> None:
    arguments = [expressions.value(source, scope, expression) for expression in node.args]
    if node.kwargs:
        arguments.append("**" + expressions.dictionary(source, scope, node.kwargs))
    source.output(source.call(runtime.as_html, source.call(node.func, *arguments)))


def _write_include(source: Source, scope: str, node: IncludeNode) -> None:
    template_name = expressions.value(source, scope, node.template)
    variables = f"{scope} | {expressions.dictionary(source, scope, node.extra_context)}"
    source.output(source.call(_render_named, template_name, repr(language_code()), variables))


def _write_partial(source: Source, scope: str, node: RenderPartialNode) -> None:
    partial = source.name_for(node.partial_mapping[node.partial_name])
    # It is compiled when it is first used, because a partial may use itself.
    function = source.call(compiled, partial, repr(language_code()))
    source.output(f"{function}({scope})")
