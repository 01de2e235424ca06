"""The signs of bots, build servers and coding agents."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from gitblame_attrib.corpus.filters.left_out import AGENT, BOT


class _Signs(NamedTuple):
    """Patterns, in any letter case. A name that people have too needs the address as well."""

    reason: str
    name: str
    address: str
    mark: str
    """At the start of a line of the message."""


_AGENTS = (
    r"(?:(?:github|openai|google|anthropic) )?(?:copilot|claude|chatgpt|gpt|codex|cursor|gemini"
    r"|devin|jules|aider|openhands|opencode|windsurf|cascade|cline|roo|kilo|amp|junie|kiro|qwen"
    r"|kimi|deepseek|amazon q|replit|lovable|warp|crush|goose|droid|augment|coderabbit|codegen)"
)
_PRODUCT = r"[ -](?:code|coder|agent|swe-agent|ai|cli|assist|developer|autofix|opus|sonnet|haiku)\b"
_SIGNS = (
    _Signs(
        AGENT,
        name=rf"^{_AGENTS}{_PRODUCT}|^(?:claude|gpt|gemini)[ -](?:\w+[ -])?\d"
        r"|^(?:github )?copilot$|^(?:openai )?codex$"
        r"|^(?:chatgpt|aider|openhands|opencode|amazon q)$"
        r"|\(aider\)|^aider \(|\b(?:coding|ai) (?:agent|assistant)\b"
        rf"|\b{_AGENTS}\b.*\[bot\]|^(?:cursoragent|coderabbitai|gpt-engineer-app|sweep-ai)\b",
        address=r"^(?:\d+\+)?(?:copilot|claude|cursoragent|codex)@users\.noreply\.github\.com$"
        r"|^(?:no-?reply|claude(?:-code)?|codex|cursor(?:agent)?|ai|agent|aider|amp|openhands|junie"
        r"|copilot|devin|qwen-coder|crush)@(?:anthropic\.com|openai\.com|cursor\.(?:com|sh)"
        r"|aider\.(?:chat|dev)|ampcode\.com|all-hands\.dev|opencode\.ai|warp\.dev|devin\.ai"
        r"|lovable\.dev|charm\.land)$|^copilot@github\.com$|^junie@jetbrains\.com$"
        rf"|\b{_AGENTS}\b.*\[bot\]@",
        mark=r"[^\w\n]*(?:generated|made|written|created)[ -](?:with|by|using):? "
        rf"\[?{_AGENTS}(?:{_PRODUCT}|[\]:(]|\.?\s*$|[ -]\d)"
        rf"|(?:ai-)?(?:assisted|co-?authored|co-developed)-by: *{_AGENTS}"
        rf"(?:{_PRODUCT}|:| \(|\s*$|[ -](?:\w+ )?\d)"
        r"|assisted-by: *[\w.-]+:[\w.-]+|(?<=\A\n)aider: |replit-commit-author: agent"
        r"|(?:amp-thread-id|agent-logs-url|claude-session|ai-assistant):"
        r"|ai-(?:generated|assisted): *(?:true|yes)",
    ),
    _Signs(
        BOT,
        name=r"\[bot\]|(?:^|[ _.-])(?:ro)?bot$|^\w+(?<!tal)(?<!ab)(?<!ca)(?<!cha)bot$"
        r"|\b(?:dependabot|renovate|greenkeeper|github[- ]actions?|pre-commit-ci|weblate|transifex"
        r"|buildbot|mergify|semantic-release|teamcity|circleci|appveyor|buildkite|codebuild)\b"
        r"|^(?:jenkins|buildmaster|bamboo|bors|homu|ci|ci/cd|automation|gitlab[ -]runner)$"
        r"|^(?:travis|gitlab|circle|drone|jenkins|hudson|woodpecker|concourse|github)[ _-]?ci\b"
        r"|^jenkins[ _-](?:user|server|build|agent|slave|job)|\S[ _-](?-i:CI)$|.[_-]ci$"
        r"|\b(?:build|ci|release|deploy(?:ment)?)[ _-](?:server|service|agent|system|runner|user"
        r"|automation|pipeline|machine)\b|\b(?:azure|bitbucket)[ -](?:pipelines?|devops)\b"
        r"|\bcontinuous integration\b|^generatedunixname\d",
        address=r"\[bot\]|(?:^|[ _.-])(?:ro)?bot@|^actions?@github\.com$"
        r"|\b(?:dependabot|renovate|greenkeeper|github-actions?|pre-commit-ci|weblate|transifex"
        r"|buildbot|mergify|semantic-release)\b"
        r"|^(?:jenkins|teamcity|circleci|(?:gitlab|travis|jenkins)[.-]?(?:ci|runner)|ci|cicd"
        r"|buildserver|autobuild)@|^(?:builds?|deploy|travis)@travis-ci\.|^bors@",
        mark=r"(?<=\A\n)\[(?:automated|auto|bot|pre-commit\.ci)\]",
    ),
)
_SHARED_WITH_PEOPLE = re.compile(r"(?:ci|jenkins)@")


@lru_cache(maxsize=1 << 15)
def machine_signature(name: str, address: str) -> str | None:
    """`AGENT` or `BOT`, where the signature is no person's."""
    # Jenkins is also a family name, and CI somebody's initials.
    parts = name.split()
    if _SHARED_WITH_PEOPLE.match(address) and len(parts) == 2:
        initials = "".join(part[0] for part in parts)
        if address.partition("@")[0] in (parts[1].lower(), initials.lower()):
            address = ""
    for signs in _SIGNS:
        if re.search(signs.name, name, re.IGNORECASE) or re.search(signs.address, address):
            return signs.reason
    return None


def machine_mark(message: bytes) -> str | None:
    """`AGENT` or `BOT`, where the message says that one made the commit."""
    text = b"\n" + message.lower()
    for reason, pattern in _marks():
        if pattern.search(text):
            return reason
    return None


@cache
def _marks() -> list[tuple[str, re.Pattern[bytes]]]:
    return [(each.reason, re.compile(f"\n(?:{each.mark})".encode(), re.M)) for each in _SIGNS]
