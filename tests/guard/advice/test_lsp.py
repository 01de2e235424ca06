"""The language server as a process of its own, driven over stdio by pygls's client."""

import asyncio
import re
import sys
from contextlib import asynccontextmanager
from pathlib import Path

import synthetic
from guarded import MY_STYLE
from lsprotocol import types
from pygls.lsp.client import LanguageClient

from gitblame_attrib import api
from gitblame_attrib.features.meaning import same_meaning

EVERYWHERE = types.Range(types.Position(0, 0), types.Position(10_000, 0))


class Editor(LanguageClient):
    def __init__(self):
        super().__init__("editor", "1")
        self.published, self.told, self.texts = asyncio.Queue(), [], 0

    async def open(self, path, text):
        self.uri = Path(path).absolute().as_uri()
        item = types.TextDocumentItem(self.uri, "c", 0, text)
        self.text_document_did_open(types.DidOpenTextDocumentParams(item))
        return await self.diagnostics()

    async def change(self, text):
        self.texts += 1
        document = types.VersionedTextDocumentIdentifier(self.texts, self.uri)
        changes = [types.TextDocumentContentChangeWholeDocument(text)]
        self.text_document_did_change(types.DidChangeTextDocumentParams(document, changes))
        return await self.diagnostics()

    async def diagnostics(self):
        return list((await asyncio.wait_for(self.published.get(), 120)).diagnostics)

    async def fixes(self):
        document, context = types.TextDocumentIdentifier(self.uri), types.CodeActionContext([])
        asked = types.CodeActionParams(document, EVERYWHERE, context)
        return await self.text_document_code_action_async(asked)

    def applied(self, text, fix):
        """As the protocol counts: in UTF-16, with no line break at a form feed."""
        units = text.encode("utf-16-le")
        starts = [0, *(len(text[: m.end()].encode("utf-16-le")) for m in re.finditer("\n", text))]
        for edit in reversed(fix.edit.changes[self.uri]):
            ends = edit.range.start, edit.range.end
            start, end = (starts[at.line] + 2 * at.character for at in ends)
            units = units[:start] + edit.new_text.encode("utf-16-le") + units[end:]
        return units.decode("utf-16-le")


@asynccontextmanager
async def session(*options):
    editor = Editor()
    editor.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(
        lambda p: editor.published.put_nowait(p)
    )
    editor.feature(types.WINDOW_SHOW_MESSAGE)(lambda p: editor.told.append(p.message))
    await editor.start_io(sys.executable, "-m", "gitblame_attrib", "lsp", *options)
    await editor.initialize_async(types.InitializeParams(types.ClientCapabilities()))
    editor.initialized(types.InitializedParams())
    try:
        yield editor
    finally:
        await editor.shutdown_async(None)
        editor.exit(None)
        await editor.stop()


def test_diagnostics_are_the_advice_on_changed_lines_and_fixes_keep_the_meaning(ghost):
    author = synthetic.Author(MY_STYLE, "editor")
    old = (author.function() + "\f\n").replace("\n", "\r\n")
    new = author.function().replace("\n", "\r\n").replace("for", "/* 😀 */ for")
    ghost.slip({"a.c": old})

    async def edit():
        async with session("--stdio") as editor:
            assert await editor.open("a.c", old) == []
            found = await editor.change(old + new)
            assert min(each.range.start.line for each in found) >= old.count("\n")
            ghost.write({"a.c": old + new})
            suggestions = api.advise("a.c").suggestions
            advised = [(each.habit, edit.line - 1) for each in suggestions for edit in each.edits]
            assert [(each.code, each.range.start.line) for each in found] == advised
            fixes = await editor.fixes()
            offered = {fix.diagnostics[0].code for fix in fixes}
            assert offered == {s.habit for s in suggestions if any(e.safe for e in s.edits)}
            assert len(offered) > 2 and offered < {each.code for each in found}
            for fix in fixes:
                fixed = editor.applied(old + new, fix)
                assert fixed != old + new and fixed.startswith(old)
                assert fixed.count("\n") == fixed.count("\r\n")
                assert same_meaning((old + new).encode(), fixed.encode(), "c")
            assert len(await editor.change(editor.applied(old + new, fixes[0]))) < len(found)

            message = author.message()
            assert await editor.open(".git/COMMIT_EDITMSG", f"{message}\n# Added this.\n")
            fixed = editor.applied(f"{message}\n# Added this.\n", (await editor.fixes())[0])
            assert fixed.endswith("\n# Added this.\n") and not fixed.startswith(f"{message}\n")
            assert await editor.open("notes.rst", new) == [] and not editor.told

    asyncio.run(edit())


def test_a_missing_profile_is_told_once(ghost, tmp_path):
    async def edit():
        async with session("--profile", str(tmp_path / "missing")) as editor:
            assert await editor.open("a.c", "int a;") == await editor.change("int b;") == []
            assert len(editor.told) == 1 and "enroll" in editor.told[0]

    asyncio.run(edit())


def test_without_the_extra_the_remedy_is_named(cli, monkeypatch):
    monkeypatch.setattr("gitblame_attrib.cli.lsp.find_spec", lambda name: None)
    done = cli("lsp")
    assert done.status == 2 and "pip install 'pygls>=2'" in done.err
