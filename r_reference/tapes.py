"""R's answers to the tests marked ``recorded``, so that they also run where R lacks a package.

``pytest --record FILE`` writes them to ``records/tests``, with one line for each test. An answer is
found by a digest of the R source and the values that it was given.
"""

import hashlib
import json
from collections import Counter
from collections.abc import Callable, Mapping
from pathlib import Path

from scmamp._core.files import write_whole
from scmamp.bridge._session import Outcome
from scmamp.bridge._values import RCode, RValue

TAPES = Path(__file__).with_name("records") / "tests"


def _content_hash(path: Path) -> str:
    """Of a file, or of a folder's files. On Windows, a test's text has other line ends."""
    if not path.is_dir():
        return hashlib.sha256(path.read_bytes().replace(b"\r\n", b"\n")).hexdigest()
    names = sorted(file.name for file in path.iterdir() if file.is_file())
    listing = "".join(f"{_content_hash(path / name)}  {name}\n" for name in names)
    return hashlib.sha256(listing.encode()).hexdigest()


class Tape:
    """The answers to one test. `scratch` is the folder of the tests' temporary files."""

    def __init__(self, module: Path, test: str, scratch: Path, evaluate: Callable) -> None:
        self.advice = f"R's answers are not on record: pytest --record tests/{module.as_posix()}"
        self._file = TAPES / module.with_suffix(".jsonl")
        self._test, self._scratch, self._evaluate = test, scratch, evaluate
        self._stored = self._lines().get(test, {"versions": None, "answers": {}})
        self._heard: dict[str, Outcome] = {}
        self._asked: Counter[str] = Counter()

    def ask_r(self, source: str, values: Mapping, *options) -> Outcome:
        key = self._key(source, values)
        self._heard[key] = self._evaluate(source, values, *options)
        return self._heard[key]

    def replay(self, source: str, values: Mapping, *options) -> Outcome:
        answer = self._stored["answers"].get(self._key(source, values))
        if answer is None:
            raise LookupError(self.advice)
        said = (tuple(answer.get(name, ())) for name in ("warnings", "printed"))
        return Outcome(RValue.from_json(answer["value"]), answer.get("error"), *said)

    def is_current(self) -> bool:
        """Whether all that the test has asked could be replayed."""
        return self._heard.keys() <= self._stored["answers"].keys()

    def was_made_with(self, versions: dict) -> bool:
        """Whether recording again is the remedy: another R may be asked other questions."""
        return self._stored["versions"] in (None, versions)

    def save(self, versions: dict) -> None:
        answers = {key: self._plain(outcome) for key, outcome in self._heard.items()}
        lines = self._lines()
        lines[self._test] = {"test": self._test, "versions": versions, "answers": answers}
        texts = (json.dumps(line, separators=(",", ":")) + "\n" for line in lines.values())
        self._file.parent.mkdir(parents=True, exist_ok=True)
        # R's messages can quote a temporary path, which belongs to this machine.
        write_whole(self._file, "".join(texts).replace(self._scratch.as_posix(), "..."))

    def _lines(self) -> dict[str, dict]:
        text = self._file.read_text(encoding="utf-8") if self._file.exists() else ""
        return {line["test"]: line for line in map(json.loads, text.splitlines())}

    def _key(self, source: str, values: Mapping) -> str:
        """The call's digest, and how often it was made before, since R's state can change."""
        given = {name: self._portable(value) for name, value in values.items()}
        digest = hashlib.sha256(json.dumps([source, given]).encode()).hexdigest()[:16]
        self._asked[digest] += 1
        return f"{digest}-{self._asked[digest]}"

    def _portable(self, value: RValue | RCode) -> object:
        """A value as JSON. A temporary file stands for its content, not for its path."""
        if isinstance(value, RCode):
            return value.source
        first = value.values[0] if value.type == "character" and len(value.values) == 1 else None
        if first and Path(first).is_relative_to(self._scratch):
            return _content_hash(Path(first)) if Path(first).exists() else Path(first).name
        return value.to_json()

    @staticmethod
    def _plain(outcome: Outcome) -> dict:
        said = {"error": outcome.error, "warnings": outcome.warnings, "printed": outcome.printed}
        return {"value": outcome.value.to_json()} | {k: v for k, v in said.items() if v}
