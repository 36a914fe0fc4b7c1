# How remarks.py finds what is said beside the physics. The patterns ignore letter case and line breaks.
reason: |-
  \b(?:so(?: that)? (?:i|we|one|they|my \w+) (?:can|could|know|have|get)\b|in order to\b|because|since|sorry
  |(?<!want )(?<!like )(?<!need )(?:to|will|'ll|can) (?:then |later )?(?:extract|check|cross-?check|compare|study|see|test|verify|validate|tune|reduce|suppress
  |improve|isolate|fit|analy[sz]e|estimate|understand|debug|reproduce|set the scale|get a (?:feel|first|rough|better)|make sure|look at|plot|determine)\b
  |as an? (?:\w+[ -]){0,2}?(?:check|test|baseline|reference|warm-?up|exercise)\b|for (?:later|comparison|scale[ -]setting|tuning|better)\b
  |for (?:an?|my|our|the) (?:[\w/-]+ ){0,4}?(?:paper|thesis|talk|poster|proposal|project|study|lecture|school|check|test|comparison|analysis|fits?|plots?)\b
  |(?:i|we)(?:'m|'re| am| are) (?:\w+ly |just |still )?(?:new|an?|studying|working|writing|preparing|trying|learning|testing|debugging|checking|tuning)\b
  |(?:my|our) (?:advis[eo]r|supervisor|student|colleague|collaborator)|(?:this|it)(?:'s| is) (?:just |only )?(?:for|part of)\b)
elsewhere: '\b(?:to compare (?:it |them )?(?:with|to|against)|(?:i|we)(?: have|''ve)? already (?:have|got|did|done|ran|computed|measured))\b'
closing: '[,;:!?)]|\.(?!\w)| - | ?\((?=[^)]{12})|\b(?:please|(?:can|could|would) you|(?:i|we) (?:need|want|would like)|(?:i|we)''d like)\b'
order: '\b(?:us(?:e|es|ing)|appl(?:y|ying)|need\w*|want\w*|should|must|requir\w+|without|instead|only|but)\b|(?<!compare )(?<!^ )(?<!^ it )\bwith\b'
goal: 'excited(?:[ -]states?)?|renormali[sz](?:e|ation)|physical point|nois[ey]|overlap|mev|gev|fm|z_?[asp]|radius|scattering(?: lengths?)?'
# What is said of jobs and files, with the numbers that belong to it
machine: |-
  (?:\b(?:\d+|an?|one|two|three|four|six|eight) ?(?:\w+ )??(?:configs?|configurations?|sources?) per |\b(?:\d+(?:\.\d+)?|one|two|three|four|five|six|eight|ten|twelve)[ -]?)?
  (?:\b(?:separate|single|slurm|mpi|gpu|compute|batch|array|short|small|output|[ahv][12]00|debug|same|hdf5) )*
  (?:(?<![a-z])(?:jobs?|batch(?:es)?|chunks?|tasks|nodes?|[gc]pus?|cores?|ranks?|[ahv][12]00s?|hours?|minutes?|days?|[gt]b|cluster|partition|queue|slurm|sbatch|allocation|account|memory|scratch|disk
  |quota|files?|folders?|director(?:y|ies)|hdf5|logs?|e-?mail|wall[ -]?(?:time|clock)(?: limit)?|time limit|run ?time|overnight|perlmutter|frontier|summit|lumi|juwels|leonardo)\b
  (?:(?: is| of| ?[:=])? ?\d+(?::\d\d)+| ?[:=] ?\d+\b(?! ?[a-z]))?|(?:~|\$\w+|(?<!\S)\.{1,2}|(?<!\S)/[a-z]\w+|\b(?:runs|results|data|out))/[\w./-]*[\w/]|(?<!\S)/scratch|\b[\w/-]+\.(?:h5|hdf5|npy|txt|csv|dat|json|log)\b)
scheduling: '\b(?:split|spread|divid|distribut|chunk|break|broken|fit|keep|at most|no more than|max|up to|less than|(?:per|each|every) (?:config\w*|cfg))\w*'
opening: '\b(?:and|but|so|then|split|spread|run|running|submit|on|in|using|with|across|over|as|to)\b'
storing: '\b(?:sav|stor|writ|dump|keep|kept|retain|preserv|hold|cach|export|output|load|read|re-?us)\w*|\b(?:disk|scratch|files?)\b|(?<!\S)/[a-z]\w+/'
fields: '\b(?:props?|propagators?|perambulators?|(?:gauge|flowed|smeared|fixed) (?:fields?|links|config\w*)|(?:configs|configurations) (?:are|live|from|in|under))\b'
handed: |-
  \b(?:sav|stor|dump|cach|re-?us)\w* (?:(?:the|all|my|each|every) )*(?:links|fields?|config\w*|gauge)\b
  |\b(?:sav|stor|dump|cach|re-?us|keep|retain|preserv|writ)\w* (?:(?:out|the|all|my|each|every) )*(?:solves?|inversions?|solutions?)\b
  |\b(?:and|plus|also) (?:the|its|their) (?:quark )?(?:props|propagators) *$
  |\b(?:give|send|hand|return|want|need|get)(?: me| us)? (?:\w+ ){0,2}(?:props|propagators)\b|\b(?:props|propagators) (?:too|as well|themselves)\b
saved: '\b(?:sav|stor|writ|dump|export)\w* (?:out )?(?:it|them)\b'
changed: '\b(?:fix(?:ing)?|flow)\b'
unwanted: '\W*(?:but |and )?(?:no need to|don''t|do not) (?:save|store|keep|write)\b[\w ]*'
# An aside is a clause with no value. It may hold an unknown word only if it opens as a story does, and has no wish and no weighty word.
clause: |-
  (?:\bso\b|\bbecause\b|\bsince\b|\b(?:al)?though\b|\bwhich\b|\b(?:and|but|as) (?=(?:i|we|my|our|it|they|he|she|there)\b)|[^\s,;!?.():-])
  (?:(?! (?:so|because|since|(?:al)?though|which|-|(?:and|but|as) (?:i|we|my|our|it|they|he|she|there))(?!\w))(?:[^,;!?.():]|\.(?=\w)))*
story: |-
  (?:(?:so|and|but|as|because|since|(?:al)?though|that|sorry|apparently|unfortunately|also|now|then) )*
  (?:(?:i|we)(?:'m|'re|'ve| am| are| was| were| have| had| just| already| still| can't| cannot| couldn't| haven't| don't| didn't| \w+ed| lost| forgot| broke| think| hope| doubt| suspect| know| promise| can tell| can see)\b
  |(?:i|we)(?:'ll| will| can) (?:[\w']+ )*(?:myself|ourselves|later|afterwards|tomorrow|offline)\b
  |(?:[\w']+ ){0,3}(?:students?|advis[eo]r|supervisor|boss|colleagues?|collaborators?|collaboration|postdoc|referees?|reviewers?|editor|committee|admins?|friend|group|professor|coauthors?
  |deadline|paper|thesis|draft|talk|poster|proposal|meeting|conference|school|course|class|laptop|cluster|machine|queue|allocation|jobs?|notes|he|she|someone|somebody|nobody|everyone|yesterday)\b
  |(?:last|previous|earlier) \w+|(?:this|it|that)(?:'s| is) (?:just |only |all |mainly |mostly )?(?:for|part of|my|our|due|an? [\w -]*(?:test|check|exercise|rerun|demo))\b
  |(?:[\w'-]+ ){1,7}(?:was|were|looked|seemed|died|crashed|failed|ran out|timed out)\b|(?:the |my |our )?(?:results|numbers|plots?) (?:go|are|will go) (?:into|in|to|for|due)\b)
wish: |-
  \b(?:us(?:e|es|ing)|appl(?:y|ying)|(?<!no )need\w*|(?:want|like|prefer|ask|request|suggest|recommend|insist|expect)\w*\b(?! to (?:rule|know|see if|see whether|learn))
  |should|must|requir\w+|please|interested|curious|after|looking for|make|set|switch|(?:say|tell|told|said)\w* (?:me |us )?to)\b|'d\b
denial: "no|not|no need(?: to| for)?|never|nothing|don't|do not|doesn't|does not|isn't|aren't|won't"
weighty: |-
  ^(?:and |but )?(?:if|when|where|with|at|in|on|from|via)\b|^\S+$|\b(?:as|like) (?:\w+ ){0,2}(?:last|previous|earlier|prior|before)\b|\bus(?:e|ing)\b
  |\b(?:unless|except|without|instead|rather|otherwise|opposite|other|twice|half|halv|doubl|tripl|quarter|heavier|lighter|wider|narrower|larger|smaller|bigger|longer|shorter|higher|lower
  |fewer|tighter|looser|finer|coarser|backward|revers|flip|mirror|subtract|multipl|divid|rescal|squar|logarithm|negat|conjugat|transpos|reweight|sparse|blur|bin(?:s|ned|ning)\b|truncat|weight
  |effects? of|try|trying out|testing (?!the (?:new )?(?:cluster|machine|install|build|code|pipeline))|stud(?:y|ying) (?:of )?\w+(?:ing|ion)\b|(?:bother|worry|care|wrong|mistaken?)\w* (?:with |about )?(?:it|that|them)\b
  |(?:not|n't|no need (?:to|for)) (?:\w+ )?(?:it|that|them|those|this)$)
# An unknown word is a name if it does what only people do. Here letter case counts, and blanks don't.
person: |-
  [A-Z][a-z]+(?<!ing)(?:\s[A-Z][a-z]+)?(?:\s(?:wants|asked|asks|says|said|told|thinks|suggested|requested|would\slike|is\s(?:asking|waiting|fitting|writing|away)
  |will\s(?:fit|analy[sz]e|plot|check|look)|needs\s(?:it|this|these|them))|'s\s(?:script|thesis|code|paper|talk|notes|numbers|results|request))\b
