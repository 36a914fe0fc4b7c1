# Formulas and set phrases, rewritten in this order before the words are read. Each is a regular expression that ignores
# letter case, its replacement, and an example before and after, which the tests check. %NAME is a part.
parts:
  AHEAD: '(?:[xy] ?\+ ?)?z(?: ?\*? ?(?:zhat|e_?[z3]))?'
  DEFINED: '(?:\b[CG]\w*(?:\([^()]*\))? ?= ?)?(?:(?:sum|Sigma)_ ?x ?)?(?:(?:e\^|exp ?)\(?- ?i ?p ?[.*]? ?x\)? ?)?'
  DAGGER: '\^? ?(?:dagger|dag|†)'
  FIELD: '(?:O|J|chi)(?:_\w+?)?'
  TO: ' ?(?:->|to|-to-) ?'
rewrites:
  # Ranges and lists
  - ['\b([xyzRt]|tau) +in \[(-?\d+), ?(\d+)\]', '\1 = \2..\3', 'z in [0,3]', z = 0..3]
  - ['(-?\d+) ?<= ?([a-z]\w*(?:, ?[a-z]\w*)?) ?<= ?(\d+)', '\2 = \1..\3', '1 <= R, T <= 4', 'R, T = 1..4']
  - ['\|([xyz])\| ?<= ?(\d+)', '\1 = -\2..\2', '|z| <= 3', 'z = -3..3']
  - ['\b([a-z]\w*)( ?= ?-?[\d.]+) (?:up )?to \1 ?= ?', '\1\2 to ', z = 0 to z = 4, z = 0 to 4]
  - ['\b(every|each) (?:other|second)\b', '\1 2', every other step, every 2 step]
  - ['\b(every|each) (?:(\d+)(?:th|rd|nd)|(four|six|ten)th)\b', '\1 \2\3', every fourth slice, every four slice]
  # Operators
  - ['\b(?:q|psi) ?_?bar(?: ?\([^()]*\))? ?([^(),;]{1,24}?) ?\b[WU](?: ?\([^()]*\))? ?(?:q|psi)\b(?: ?\([^()]*\))?', '\1 with a Wilson line', 'qbar(0) gt W(0,z) q(z)', gt with a Wilson line]
  - ['(?<=bar)(?: ?\((?:[xy]|0)\))?([^(),]{0,40}?)\b[WU] ?\((?:(?:[xy]|0) ?, ?)?%AHEAD\)([^(),]{0,40}?[udscb]) ?\(%AHEAD\)', ' \1 W \2', 'dbar(x) g5 W(x, x+z) u(x+z)', dbar g5 W u]
  - ['(?:(?<=[udscb])(?<!\w\w)|(?<=bar)|(?<=\b[OJ])) ?\([xy](?:, ?(?:t|tau))?\)', ' ', dbar(x) g5 u(x), dbar g5 u]
  - ['\bW ?\(z\)', W, dbar g5 W(z) u, dbar g5 W u]
  - ['(?<=bar) +(?:Gamma|G) ((?:W )?[udscb]\b)(?! [+-] )', ' \1 (gamma placeholder)', cbar Gamma b, cbar b (gamma placeholder)]
  - ['(?<=bar) (?:1|I) (?=(?:W )?[udscb]\b)', ' ', dbar 1 u, dbar u]
  - ['\b(?:u(?: - | minus )d|up(?:-| minus |-minus-)down)\b(?!.?bar)', u-d, u minus d, u-d]
  - ['(?<=\b[udscb]) plus (?=(?:[\d/]+ )?[udscb]bar)', ' + ', ubar u plus dbar d, ubar u + dbar d]
  - ['(?<=\b[udscb]) minus (?=(?:[\d/]+ )?[udscb]bar)', ' - ', ubar u minus dbar d, ubar u - dbar d]
  - ['\b(?:([usc])%TO([udscb])|([udscb])%TO([usc]))\b(?![*''+_^]|.?bar)', '\1\3 quark -> \2\4 quark', b -> u, b quark -> u quark]
  - ['\beps(?:ilon)? (?=\([udscb])', '', eps (u C g5 d) u, (u C g5 d) u]
  - ['\bmu ?= ?([xyzt])\b(?!, ?[xyzt]\b)', '\1 component', mu = t, t component]
  # Correlators
  - ['<([^<>|]+)\|([^<>|]+)\|([^<>|]+)>', ' \3 -> \1 three-point current \2 ', '<K|sbar gt c|D>', D -> K three-point current sbar gt c]
  - ['%DEFINED< ?%FIELD(?: ?\( ?(?:x, ?)?[xt]\))? ?%FIELD ?(?:bar|%DAGGER)(?: ?\([0, ]*\))? ?>', ' two-point ', 'C(t) = sum_x <O(x,t) O^dagger(0)>', two-point]
  - ['< ?A_?[40t](?: ?\([^()]*\))? ?P(?: ?%DAGGER)?(?: ?\([0, ]*\))? ?>', ' A4 P ', <A4(t) P(0)>, A4 P]
  - ['\ba?m(?:_?(pi|K|rho)|_(N|p|phi|Omega|Lambda|Xi|eta_?[scb]|[DB]_?[sc]))(?![\w+*^-]| ?=)', '\1\2 mass', m_pi and m_N, pi mass and N mass]
  - ['\bf_?(pi|K|D_?s?|B_?[sc]?|eta_?[cb])\b', '\1 decay constant', f_Ds, Ds decay constant]
  - ['\b(g_?[ASTV])\^\(?([ud](?: ?[+-] ?d)?)\b\)?', '\1 \2 quark', g_A^u-d, g_A u-d quark]
  - ['(?<=[\w+*)-]) (?:l|ell|e|mu)\^?[+-]? ?nu(?:bar)?(?!\w)(?<!mu nu)', '', D -> K l nu, D -> K]
  - ['\bbetween (?:the )?two (?!(?:\w+ )?(?:time|slice|source|end|point|site))', 'between ', between two protons, between protons]
  # Places and momenta
  - ['\(?\( ?x, ?y, ?z, ?t ?\) order(?:ing)?\)?', '', 'at (1,2,3,4) in (x,y,z,t) order', 'at (1,2,3,4) in']
  - ['\b(source(?: at| position| site)?:?) (\d+) (\d+) (\d+) (\d+)\b(?! \d|\.\d)', '\1 (\2,\3,\4,\5)', source at 3 3 11 15, 'source at (3,3,11,15)']
  - ['\b(two|three|four|[234]) (?:point|pt)(?= (?:sources|srcs|sinks)\b)', '\1 pointlike', two point sources, two pointlike sources]
  - ['\bsmeared[ -]point (?=sources?\b(?!,? (?:and )?(?:point|local)))', 'smeared pointlike ', smeared point source, smeared pointlike source]
  - ['\b(?:shift|mov)\w* (the (?:point |wall )?source) to\b', '\1 at', shift the source to t = 2, the source at t = 2]
  - ['\b((?:every|spaced)\b[^.;]*?),? starting (?:at|from) t ?= ?(?=\d)', '\1, source time ', 'every 4 slices, starting at t = 1', 'every 4 slices, source time 1']
  - ['(?:\bx |\* ?|times )?(?:\(2 ?\*? ?pi ?/ ?L\)|\(2 pi\) ?/ ?\(L\)|\b2 ?\*? ?pi ?/ ?L\b)(?<!=2 pi/L)(?<!= 2 pi/L)(?: ?\*| x(?= ?\())?|\b2 ?pi ?/ ?L(?= ?\()', ' ', '(0,0,1) x 2 pi/L', '(0,0,1)']
  - ['\b([pq]\w*''?) ?= ?([pq]\w*''?) ?= ?(\([^()]*\)|0\b)', '\1 = \3, \2 = \3', p = q = 0, 'p = 0, q = 0']
  - ['^(?=.*\bp'')(.*?)\bp(?= ?=)|\bp_i\b', '\1p_source', 'p = (0,0,1), p'' = 0', 'p_source = (0,0,1), p'' = 0']
  - ['\b(?:times? )?(?:measured|counted) (?:relative to|from) the source(?= *(?:[,.;)]|$))', '', 'pion, time measured from the source', 'pion,']
  - ['\b(?:(?:relative to|(?:away )?from)|(?:connect|join)\w* (?:it |back )*to) the (?:\w+ )?anti-?quark', '', shifted from the antiquark by 2, shifted by 2]
  # Small turns of phrase
  - ['\b(\d+|three|four|five|ten) times\b(?! ?[(\d])(?<![=,] \d times)', '\1 steps', smeared 10 times, smeared 10 steps]
  - ['\bat all(?= *(?:[,.;:)!]|$))|\b(?:second|third)(?:ly)?,? (?=(?:the|an?) )', '', no smearing at all, no smearing]
  - ['(?<=[:=]) ?no(?= *(?:[,.;]|$))', ' none', 'smearing: no', 'smearing: none']
  - ['(?<=[a-z]{5})-(?=\d)|(?<=spin)- (?=\d)|(?:(?<=two)|(?<=[23]))- (?=and )', ' ', isospin-2, isospin 2]
  - ['^(?:hi|hello|hey|dear)(?: (?-i:[A-Z])[a-z]+){1,2}[,!]|\b(?:thanks|cheers|(?:best |kind )?regards|best)[,;! ]+(?-i:[A-Z][a-z]+(?: [A-Z][a-z]+)?)[ ;]*$', '', 'pion. Thanks, Sam', pion.]
  - ['^(?!.*(?:smear|gauss|wuppertal))(.*?)\bW ?= ?1\b(?!\.\d)', '\1unit links', W = 1, unit links]
  - ['\bx ?= ?(\d+),? ?y ?= ?(\d+),? ?z ?= ?(\d+),? ?(?:and )?t ?= ?(\d+)\b(?![.,-] ?\d|\.\.)', '(\1,\2,\3,\4)', 'x=1, y=2, z=3, t=4', '(1,2,3,4)']
  - ['\b(averag(?:e|ing)|sum) (the (?:(?!over|and)[\w+*-]+ ){1,4})over\b', '\2\1 over', average the pion over sources, the pion average over sources]
  - ['\b(?:sum\w*) over (?:each|every|the) (?:sink )?(?:time[ -]?)?slice\b(?! *(?:t\b|\d|at\b|=))', summed over space, summed over each time slice, summed over space]
  - ['\b(source),? (?:is )?(?:moved|shifted) to\b|\bfix(?:ing)? (the (?:\w+ )?(?:sink|source))\b', '\1\2 at', source moved to t = 2, source at t = 2]
  - ['\band (?:its|the) (?:\w+[ -])?parity partner\b', with both parities, proton and its parity partner, proton with both parities]
  - ['\b((?:anti-?)?quark|[udscb]) lines?\b|\btwo (?=nucleon (?:interp|operator))|(?<=\d) different\b', '\1', the u quark line, the u quark]
  - ['\b(currents|insertions|operators|momenta|transfers),(?= (?:[udscb]bar|\())', '\1', 'currents, ubar u', currents ubar u]
  - ['(?<=origin),? \(0, ?0, ?0, ?0\)', '', 'the origin (0,0,0,0)', the origin]
  - ['\b(?:two|three|four|[2-4]) (?:things|items|measurements|quantities|observables|requests)\b', '', 'two things: pion', ': pion']
