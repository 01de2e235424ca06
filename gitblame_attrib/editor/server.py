"""The language server: suggestions as diagnostics, and safe edits as quick fixes."""

import asyncio
import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from gitblame_attrib import __version__
from gitblame_attrib.editor.buffers import BufferAdvice
from gitblame_attrib.errors import InputError
from gitblame_attrib.guard.advice.results import Edit, Replacement, Suggestion
from gitblame_attrib.output.advice import formatter_lines, sentence, standing_lines
from gitblame_attrib.text import BOM

NAME = "blame-attrib"
_PAUSE = 0.4
"""Seconds without typing, after which a text is looked at again."""

Adviser = Callable[[Path, str], BufferAdvice | None]


class DocumentView:
    """One text's advice in the protocol's terms."""

    def __init__(self, uri: str, advised: BufferAdvice, units: Callable[[str], int]) -> None:
        self.uri, self.advised, self._units = uri, advised, units
        self._line_starts = [
            0,
            *(end.end() for end in re.finditer("[\r\n]", advised.document.text)),
        ]
        self._skipped = units(BOM) * advised.source.startswith(BOM)
        self.found = [
            (suggestion, edit, self._diagnostic(suggestion, edit))
            for suggestion in advised.advice.suggestions
            for edit in suggestion.edits
        ]

    def fixes(self, lines: range) -> Iterator[types.CodeAction]:
        offered = set()
        for suggestion, edit, diagnostic in self.found:
            first, last = diagnostic.range.start.line, diagnostic.range.end.line
            is_asked = last >= lines.start and first < lines.stop
            if not (edit.safe and is_asked) or id(suggestion) in offered:
                continue
            offered.add(id(suggestion))
            every = [each for each in suggestion.edits if each.safe]
            choices = {"here": [edit]}
            if len(every) > 1:
                choices[f"in {len(every)} places"] = every
            for where, edits in choices.items():
                changes = [change for each in edits for change in each.replacements]
                if self.advised.document.keeps_meaning(changes):  # also without the other edits
                    texts = list(map(self._edit, sorted(changes)))
                    yield types.CodeAction(
                        title=f"Use the usual style, which {suggestion.instead} ({where})",
                        kind=types.CodeActionKind.QuickFix,
                        diagnostics=[diagnostic],
                        edit=types.WorkspaceEdit({self.uri: texts}),
                    )

    def _diagnostic(self, suggestion: Suggestion, edit: Edit) -> types.Diagnostic:
        advice, severity = self.advised.advice, types.DiagnosticSeverity
        what = sentence(suggestion, advice.like), f"Instead: {edit.after.strip()}"
        return types.Diagnostic(
            range=self._range(edit.replacements[0].start, edit.replacements[-1].end),
            message="\n".join([*what, *formatter_lines(advice), *standing_lines(advice)]),
            severity=severity.Warning if advice.me.before.linkable else severity.Information,
            code=suggestion.habit,
            source=NAME,
        )

    def _edit(self, change: Replacement) -> types.TextEdit:
        line_end = "\r\n" if "\r\n" in self.advised.source else "\n"
        return types.TextEdit(self._range(*change[:2]), change.text.replace("\n", line_end))

    def _range(self, start: int, end: int) -> types.Range:
        return types.Range(self._position(start), self._position(end))

    def _position(self, offset: int) -> types.Position:
        line = bisect_right(self._line_starts, offset) - 1
        before = self.advised.document.text[self._line_starts[line] : offset]
        return types.Position(line, self._units(before) + self._skipped * (not line))


class AdviceServer(LanguageServer):
    def __init__(self, adviser: Adviser) -> None:
        # pygls applies partial changes to lines that it also splits at form feeds.
        super().__init__(NAME, __version__, types.TextDocumentSyncKind.Full)
        self._adviser, self._worker = adviser, ThreadPoolExecutor(1)
        self._views: dict[str, DocumentView] = {}
        self._pending: dict[str, asyncio.Task[None]] = {}
        self._told: set[str] = set()

    def schedule(self, uri: str, pause: float = 0) -> None:
        self._drop(uri)
        self._pending[uri] = asyncio.create_task(self._look(uri, pause))

    def close(self, uri: str) -> None:
        self._drop(uri)
        self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))

    def fixes(self, uri: str, asked: types.Range) -> list[types.CodeAction]:
        view = self._views.get(uri)
        return list(view.fixes(range(asked.start.line, asked.end.line + 1))) if view else []

    def _drop(self, uri: str) -> None:
        self._views.pop(uri, None)
        if task := self._pending.pop(uri, None):
            task.cancel()

    async def _look(self, uri: str, pause: float) -> None:
        await asyncio.sleep(pause)
        document, diagnostics = self.workspace.get_text_document(uri), []
        try:
            path, loop = to_fs_path(uri), asyncio.get_running_loop()
            if path and (
                advised := await loop.run_in_executor(
                    self._worker, self._adviser, Path(path), document.source
                )
            ):
                view = DocumentView(uri, advised, document.position_codec.client_num_units)
                self._views[uri], diagnostics = view, [each for *_, each in view.found]
        except Exception as error:  # no diagnostics must never pass for no findings
            self._tell(str(error) if isinstance(error, InputError) else f"a bug: {error!r}")
        published = types.PublishDiagnosticsParams(uri, diagnostics, document.version)
        self.text_document_publish_diagnostics(published)

    def _tell(self, problem: str) -> None:
        if problem not in self._told:
            self._told.add(problem)
            message = f"{NAME} gives no advice: {problem}"
            self.window_show_message(types.ShowMessageParams(types.MessageType.Warning, message))


def serve(adviser: Adviser) -> None:
    """Answer on standard input and output until the editor leaves."""
    server = AdviceServer(adviser)

    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def opened(params: types.DidOpenTextDocumentParams) -> None:
        server.schedule(params.text_document.uri)

    @server.feature(types.TEXT_DOCUMENT_DID_SAVE)
    def saved(params: types.DidSaveTextDocumentParams) -> None:
        server.schedule(params.text_document.uri)

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def changed(params: types.DidChangeTextDocumentParams) -> None:
        server.schedule(params.text_document.uri, _PAUSE)

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def closed(params: types.DidCloseTextDocumentParams) -> None:
        server.close(params.text_document.uri)

    kinds = types.CodeActionOptions([types.CodeActionKind.QuickFix])

    @server.feature(types.TEXT_DOCUMENT_CODE_ACTION, kinds)
    def fixes(params: types.CodeActionParams) -> list[types.CodeAction]:
        return server.fixes(params.text_document.uri, params.range)

    server.start_io()
