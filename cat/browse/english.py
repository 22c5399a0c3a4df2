"""English words that say nothing of a text's topic."""

from cat.wording import word_set

FUNCTION_WORDS = word_set("""
    a about above across after again against all along also although am among an and another any are aren around as at
    be because been before being below between both but by can cannot could couldn did didn do does doesn doing don
    down during each either else etc even ever every few for from further had has hasn have haven having he hence her
    here hers herself him himself his how however i ie if in into is isn it its itself just ll may me might more most
    much must my neither no nor not now of off on once one only onto or other others otherwise our ours out over own
    per re same shall she should shouldn since so some such than that the their theirs them themselves then there
    thereby therefore therein thereof these they this those though through throughout thus to too toward towards under
    unless until up upon us ve very via was wasn we were weren what when where whereas whether which while who whom
    whose why will with within without won would wouldn yet you your yours yourself
""")

GENERIC_WORDS = word_set("""
    able according aim aims allow allowed allows already always anyone anything appendix appropriate associated
    available based became become becomes best better called came certain chapter cid com come comes consider
    considered contain containing contains continued corresponding depending describe described describes different
    doi done due eight enough ensure everyone everything example examples fig figure figures find first five followed
    following follows found four get gets give given gives going good got htm html http https ibid iii important
    include included includes including indicate indicates instead keep know known last later least less let like
    likely look made make makes making many means need needed needs never new next nine non none note nothing often org
    page pages particular pdf perhaps please possible provide provided provides put rather refer regarding related
    require required requires said say says second section sections see seem seems seen seven several show showed
    shown shows similar six someone something sometimes specific specified still table take taken takes taking ten
    thing things third three together took try two use used useful uses using various vii viii vol want way ways well
    whatever whenever www yes
""")

NOT_ADVERBS = word_set("""
    ally anomaly assembly butterfly disassembly family firefly fly italy jelly july lily monopoly oligopoly poly rally
    reassembly reply sicily subassembly subfamily supply tally
""")
"""Nouns that end like an adverb."""
