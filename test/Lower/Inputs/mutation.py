"""Forms of C code in which {right|wrong|wrong...} is a choice, and \\| a plain bar."""

import random
import re

CHOICE = re.compile(r"\{([^{}\n]+)\}")


def mutate(form: str, rng: random.Random | None) -> str:
    """The form with one wrong choice; with no rng, the right one."""
    starts = [choice.start() for choice in CHOICE.finditer(form)]
    wrong = rng.choice(starts) if rng else None

    def choose(choice: re.Match[str]) -> str:
        options: list[str] = re.split(r"(?<!\\)\|", choice[1])
        right, *others = options
        return rng.choice(others) if rng and choice.start() == wrong else right

    return CHOICE.sub(choose, form).replace("\\|", "|")


def spell(text: str, words: dict[str, object]) -> str:
    """The text with each of the words replaced."""
    return re.sub(r"\w+", lambda word: str(words.get(word[0], word[0])), text)
