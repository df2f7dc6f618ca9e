"""Tells a sentence that was meant for the agent's pane from keys that were meant for ours.

Most letters are commands here, so a sentence cannot be told by its first key. Keys are therefore
judged by the run that they belong to: the keys since the last pause. The caller runs each command
at once, and takes the whole run back if it turns out to be prose. A key that cannot be taken back
is held until the keyboard has gone quiet.
"""

import re
from dataclasses import dataclass
from enum import Enum, auto

TYPING_GAP_SECONDS = 0.4
"""Keys closer together than this were pressed without a look at the screen in between."""
PAUSE_SECONDS = 0.8
PAUSE_BETWEEN_WORDS_SECONDS = 3.0
PAUSE_AFTER_PROSE_SECONDS = 2.0
LONG_HOLD_SECONDS = 1.5
MAX_REVIEW_KEYS_IN_A_WORD = 4
MAX_COMMANDS_IN_A_ROW = 2

ENTER = "\n"
BACKSPACE = "\b"
PASTE = ""


class Effect(Enum):
    """What a key would do where it lands."""

    NONE = auto()
    MOVE = auto()
    VERDICT = auto()
    COMMAND = auto()
    """Anything else that can be taken back."""
    IRREVERSIBLE = auto()
    QUIT = auto()
    TEXT = auto()
    """It goes into a text field, or submits one."""
    UNUSABLE_TEXT = auto()
    """It goes into a text field whose contents are of no use to the dialog so far."""

    @property
    def is_reviewing(self) -> bool:
        """Whether it is one of the keys that people press in quick succession."""
        return self in (Effect.MOVE, Effect.VERDICT)

    @property
    def is_typing(self) -> bool:
        return self in (Effect.TEXT, Effect.UNUSABLE_TEXT)

    @property
    def is_held(self) -> bool:
        return self in (Effect.IRREVERSIBLE, Effect.QUIT)


class Reading(Enum):
    """What to do with a key."""

    RUN = auto()
    HOLD = auto()
    """Run it once no key has come for `hold_seconds`."""
    PROSE = auto()
    """Take back the run that it belongs to."""
    IGNORE = auto()
    """It is the rest of the sentence."""


@dataclass
class Keystroke:
    character: str
    """A printable character, `ENTER`, `BACKSPACE` or `PASTE`."""
    time: float
    effect: Effect
    made_change: bool = False
    was_refused: bool = False

    @property
    def is_stray(self) -> bool:
        return self.effect is Effect.NONE or self.was_refused


class ProseDetector:
    """Give it every key that a sentence can hold. Any other key, or a click, ends the run."""

    def __init__(self) -> None:
        self.is_ignoring = False
        self.hold_seconds = TYPING_GAP_SECONDS
        self._run: list[Keystroke] = []
        self._is_holding = False
        self._is_word_in_field = False

    @property
    def is_first_of_run(self) -> bool:
        """Whether the key that was read last began a run."""
        return len(self._run) == 1

    def end_run(self) -> None:
        self._run = []
        self.is_ignoring = False
        self._is_holding = False
        self._is_word_in_field = False

    def note_change(self) -> None:
        """The last key changed something that is stored."""
        if self._run:
            self._run[-1].made_change = True

    def note_refusal(self) -> None:
        """The last key is a command, but one that had nothing to act on."""
        if self._run:
            self._run[-1].was_refused = True

    def read(self, key: Keystroke) -> Reading:
        if self._run and self._ends_before(key):
            self.end_run()
        if self.is_ignoring:
            self._run = [key]
            return Reading.IGNORE
        self.is_ignoring = bool(self._run) and self._shows_prose(key)
        if not self._is_holding and (key.effect.is_held or self._is_doubtful_verdict(key)):
            self._is_holding = True
            self.hold_seconds = self._time_to_hold(key)
        self._run.append(key)
        if self.is_ignoring:
            return Reading.PROSE
        return Reading.HOLD if self._is_holding else Reading.RUN

    def read_paste(self, time: float, has_field: bool) -> Reading:
        """A paste is prose unless it has a text field to go into. It counts as one stray key."""
        if has_field and not self.ignores(time):
            return Reading.RUN
        self.read(Keystroke(PASTE, time, Effect.NONE))
        return Reading.PROSE

    def ignores(self, time: float) -> bool:
        """Whether a key at that time is still part of a sentence."""
        if not self.is_ignoring:
            return False
        last = self._run[-1]
        pause = PAUSE_SECONDS if last.character == ENTER else PAUSE_AFTER_PROSE_SECONDS
        return time - last.time <= pause

    def _ends_before(self, key: Keystroke) -> bool:
        last = self._run[-1]
        gap = key.time - last.time
        if self.is_ignoring:
            return not self.ignores(key.time)
        if self._is_holding:
            return False
        if last.effect.is_typing:
            # Text that is typed on purpose is never taken back. Doubtful text waits for its Enter.
            return last.character == ENTER or not self._is_word_in_field
        if key.effect.is_reviewing and self._is_review_streak():
            return True
        return gap > (PAUSE_BETWEEN_WORDS_SECONDS if last.character == " " else PAUSE_SECONDS)

    def _is_review_streak(self) -> bool:
        """Whether the run is one like `aaa` or `jjaxa`, with which no word begins."""
        if not _is_reviewing(self._run):
            return False
        last_three = [key.character for key in self._run[-3:]]
        return len(self._run) > MAX_REVIEW_KEYS_IN_A_WORD or last_three == last_three[:1] * 3

    def _is_doubtful_verdict(self, key: Keystroke) -> bool:
        """A verdict straight after a stray key: a corrected slip, or the start of "make"."""
        if key.effect is not Effect.VERDICT or not self._run or not self._is_quick(key):
            return False
        return not self._run[0].effect.is_reviewing and any(
            earlier.is_stray for earlier in self._run
        )

    def _time_to_hold(self, key: Keystroke) -> float:
        """Longer in the middle of a run, where a question cannot have been read."""
        if key.effect is not Effect.QUIT and self._run and self._is_quick(key):
            return LONG_HOLD_SECONDS
        return TYPING_GAP_SECONDS

    def _is_quick(self, key: Keystroke) -> bool:
        return key.time - self._run[-1].time < TYPING_GAP_SECONDS

    def _shows_prose(self, key: Keystroke) -> bool:
        if self._is_holding:
            return not (key.effect.is_reviewing or key.effect.is_held)
        if self._goes_on_after_stray_key(key):
            return True
        if key.effect.is_typing:
            return self._spills_into_field(key)
        return self._sends_a_word(key) or self._chains_commands(key)

    def _goes_on_after_stray_key(self, key: Keystroke) -> bool:
        """A key that means nothing is a slip if it stands alone, and a letter if more follow."""
        strays = [earlier for earlier in self._run if earlier.is_stray]
        if not strays or key.effect in (Effect.MOVE, Effect.QUIT):
            return False
        if key.character == strays[-1].character and not key.is_stray:
            return False  # A refused command is being tried again.
        if key.is_stray:
            is_repeat = key.character == strays[-1].character
            is_doubled_letter = strays[-1] is self._run[-1] and _made_change(self._run)
            return not is_repeat or is_doubled_letter
        return self._is_quick(key) and key.effect is not Effect.VERDICT

    def _spills_into_field(self, key: Keystroke) -> bool:
        """One letter of a word opened a dialog, and the rest is going into its text field."""
        *before, opener = self._run
        if opener.effect.is_typing:
            ends_word = key.character in (" ", ENTER)
            return self._is_word_in_field and ends_word and key.effect is Effect.UNUSABLE_TEXT
        if not self._is_quick(key):
            return False
        if opener.effect is Effect.COMMAND and _made_change(before):
            if opener.character.isalpha():
                # Nobody edits a memory that came into view a moment ago, as in "are" and "use".
                return not key.character.isdigit()
            # A filter may follow verdicts at once, but "bug: " and "a: " are prose.
            return key.character == " " or not _is_reviewing(before)
        follows_command = bool(before) and _is_quick_letter_command(before[-1], opener)
        if follows_command and opener.character.isalpha() and key.character.islower():
            return True  # Two commands and then text, as in "help" and "lets".
        continues_word = key.character.islower() or key.character in ".'"
        self._is_word_in_field = opener.character.isalpha() and continues_word
        return False

    def _sends_a_word(self, key: Keystroke) -> bool:
        """Enter straight after letters that did more than move the cursor, as in "ja⏎"."""
        if key.character != ENTER or not self._is_quick(key):
            return False
        return _made_change(self._run) or any(
            earlier.character.isalpha() and earlier.effect is not Effect.MOVE
            for earlier in self._run
        )

    def _chains_commands(self, key: Keystroke) -> bool:
        """More different commands in one breath than anybody plans, as in "subs"."""
        letters = set()
        later = key
        for earlier in (key, *reversed(self._run)):
            if later.time - earlier.time >= TYPING_GAP_SECONDS:
                break
            if earlier.effect is Effect.COMMAND and earlier.character.islower():
                letters.add(earlier.character)
            later = earlier
        return len(letters - {"y", "n", "q"}) > MAX_COMMANDS_IN_A_ROW


def starts_word(typed: str, text: str) -> bool:
    """Whether a word of the text starts with what was typed. One letter is too little to tell."""
    typed = typed.strip()
    return len(typed) > 1 and bool(
        re.search(rf"(?<![^\W_]){re.escape(typed)}", text, re.IGNORECASE)
    )


def _is_reviewing(keys: list[Keystroke]) -> bool:
    return all(key.effect.is_reviewing for key in keys)


def _is_quick_letter_command(key: Keystroke, following: Keystroke) -> bool:
    is_quick = following.time - key.time < TYPING_GAP_SECONDS
    return is_quick and key.effect is Effect.COMMAND and key.character.isalpha()


def _made_change(keys: list[Keystroke]) -> bool:
    return any(key.made_change for key in keys)
