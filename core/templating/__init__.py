"""Renders Django templates several times as fast as Django does, for the parts of live pages.

Django works out what each tag means every time that it renders one, which was a third of the cost of a command. Here
Django parses a template as usual, and the result is then written out as one Python function. For example,

    {% if row.out %}<b>{{ row.name }}</b>{% endif %}

becomes

    def render(variables):
        html = ''
        if look_up(variables.get('row'), 'out', None):
            html += '<b>'
            html += as_html(look_up(variables.get('row'), 'name', ''))
            html += '</b>'
        return html

A tag that this package does not know is left to Django. `tests/core/test_templating.py` checks that the two agree.
"""
