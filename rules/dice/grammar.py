"""Holds the grammar of a dice expression, and finds where in a line an expression ends."""

from functools import cache

from lark import Lark, UnexpectedInput

# A name is a value on the roller's sheet. Latin letters after Chinese ones are not part of it, so "力量d6" is dice.
NAME = r"[a-z_]*[^\W\d_a-z]+|[a-z_]+"

# The name of a rule, or the name after its arrow, is the kind of the node that it makes.
GRAMMAR = r"""
?start: sum
      | sum COMPARE sum      -> compare
      | sum COMPARE "?"      -> undecided
      | batch
      | atom TALLY size      -> tally

batch: _handfuls [bracketed] [bonus] [target] [at]
_handfuls: handful | _handfuls ADD handful
handful: atom BATCH size
bracketed: "[" [COMPARE] sum "]"
at: _AT [COMPARE] sum
target: COMPARE sum
bonus: ADD product       -> sign
     | bonus ADD product -> binary

?sum: product
    | sum ADD product                 -> binary
?product: signed
        | product TIMES signed        -> binary
        | product _OVER signed [ROUND] -> quotient
?signed: roll
       | ADD+ roll                    -> sign
?roll: atom
     | [atom] _D sides [EXPLODE] filter* -> dice
     | atom _D_ALONE filter*          -> sixes
     | [atom] _D sides ADVANTAGE      -> advantage
     | [atom] D66                     -> d66
     | atom POOL                      -> pool
filter: KEEP [size] | PICK
?sides: size
      | "%"                           -> percent
?atom: size
     | NAME                           -> name
?size: NUMBER                         -> number
     | LABEL                          -> label
     | "(" sum ")"                    -> group

D66.3: /d66(?![0-9])[adns]?/i
_D.2: /d(?=[0-9%({])/i
_D_ALONE: /d(?![a-z])|d(?=[kd][hl]|max|min)/i
EXPLODE: /!(?![<>=≤≥])/
KEEP: /[kd][hl]|k|q/i
PICK: /max|min|m/i
ADVANTAGE: /[优優劣][势勢]/
POOL: /a[0-9]+([akmq][0-9]+)*|wo?d[0-9]*/i
BATCH: /[bru](?=[0-9({])/i
TALLY: /t[yz]/i
ROUND: /[cfru](?![0-9({])/i
COMPARE: /<=|>=|=<|=>|<>|!=|==|[<>=≤≥≠]/
ADD: /[+-]/
TIMES: "*"
_OVER: "/"
_AT: /@(?= *[0-9({<>=!≤≥≠])/
LABEL: /\{[^{}]+\}/
NUMBER: /[0-9]+/
%ignore " "
"""
OPERATORS = {"ADD", "TIMES", "_OVER", "COMPARE", "_AT"}


@cache
def parser() -> Lark:
    """Returns the parser, which is built on first use."""
    return Lark(f"{GRAMMAR}NAME: /{NAME}/i", parser="lalr")


def expression_length(text: str) -> int:
    """Returns how many characters at the start of the text belong to a dice expression.

    The expression ends at the first token that the grammar cannot take.
    Outside brackets it also ends at a space, unless an operator stands beside the space.
    """
    reader = parser().parse_interactive(text)
    end = 0
    open_brackets = 0
    after_operator = True
    try:
        for token in reader.lexer_thread.lex(reader.parser_state):  # type: ignore[no-untyped-call]
            is_operator = token.type in OPERATORS
            after_space = token.start_pos > end
            if after_space and not (open_brackets or is_operator or after_operator):
                break
            reader.feed_token(token)
            if token in ("(", "["):
                open_brackets += 1
            elif token in (")", "]"):
                open_brackets -= 1
            end = token.end_pos
            after_operator = is_operator
    except UnexpectedInput:
        pass  # The expression ends with the last token that was taken.
    return end
