"""Words that say how something is written, and little about its subject."""

FUNCTION_WORDS = """
a about above actually after again against all already also although always an and another any
anymore are around as at back be because been before being below better between both but by can
cannot could currently d did didn do does doesn doing don done down due during e each eg either else
enough especially etc even ever every few first for from further g get had has have having hence
here how however i ie if in indeed inside instead into is isn it its itself just later least less
let like likely ll longer m make makes many may maybe me might more most much must my need needed
needs neither never new no nor not note nothing now of off ok on once one only onto or other
otherwise our out over per please possible previously probably properly quite rather re really s
same see seems several shall should shouldn simply since so some something still such sure t than
that the their them then there therefore these they this those though through thus to too try two
under unless until up upon us use used using ve very via want was way we well were what when
whenever where whether which while who why will with within without won would yet you your
add added adding adds allow avoid bug change changed changes clean cleanup closes commit diff fix
fixed fixes fixing implement improve introduce issue minor move moved patch pr refactor remove
removed removes rename support test tests typo update updated updates todo fixme xxx
""".split()

KEYWORDS = """
and as assert async auto await begin bool boolean break case catch char class const constexpr
continue def default defer define del delete do double elif else elsif end endif enum except export
extends extern false final finally float fn for foreach from func function global go goto if ifdef
ifndef impl import in include inline instanceof int interface is lambda len let long loop map match
mut namespace new nil none not null nullptr operator or override package pass private protected pub
public raise range return self short signed size_t sizeof static static_cast std str string struct
super switch template then this throw true try type typedef typename typeof undefined union unless
unsigned use using var vector virtual void volatile while with yield
""".split()
