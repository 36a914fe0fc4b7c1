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
