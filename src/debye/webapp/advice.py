"""The library's messages, for someone who has no command line in front of them."""

import re

_SENTENCE = re.compile(r"""(?>"[^"]*"|.)+?(?:(?<=[.?])(?= [A-Z`])|$)""", re.DOTALL)
_QUOTED = re.compile(r'"[^"]*"')
_FOR_PROGRAMMERS = re.compile(r"`debye |[ (]--[a-z]|, such as \[?\{|^ Copy it ")
_IN_THE_STUDIO = {
    "--render": " If scripts fill the page in, use Open in a browser.",
    "--login": " To log in, use Open in a browser.",
    "--base-url": " To match a relative link, give the address of the pages in the column's settings.",
    "--next": " As the link to the next page, type the second page's address, or PARAMETER=KEY.",
    "--max-": " For more, save the agent and run its command.",
}


def plainly(message: str) -> str:
    """Advice of a command, a flag or JSON gives way to the studio's own, if any. The first sentence always stays."""
    sentences = _SENTENCE.findall(message)
    return "".join([*sentences[:1], *map(_for_the_studio, sentences[1:])])


def _for_the_studio(sentence: str) -> str:
    if not _FOR_PROGRAMMERS.search(unquoted := _QUOTED.sub("", sentence)):
        return sentence
    return next((advice for flag, advice in _IN_THE_STUDIO.items() if flag in unquoted), "")
