# Formulas and set phrases, rewritten in this order before the words are read. Each is a regular expression that ignores
# letter case, its replacement, and an example before and after, which the tests check. %NAME is a part.
parts:
  AHEAD: '(?:[xy] ?\+ ?)?z(?: ?\*? ?(?:zhat|e_?[z3]))?'
  DEFINED: '(?:\b[CG]\w*(?:\([^()]*\))? ?= ?)?(?:(?:sum|Sigma)_ ?x ?)?(?:(?:e\^|exp ?)\(?- ?i ?p ?[.*]? ?x\)? ?)?'
  DAGGER: '\^? ?(?:dagger|dag|†)'
  FIELD: '(?:O|J|chi)(?:_\w+?)?'
  LEGS: '[+-]\d?[xyzt](?:(?:, then |,? then |, ?| )[+-]\d?[xyzt])+\b'
  WORDS: '(?:(?!\. )[^;])'
  ONCE: '(?:once|one time)'
  HOW: '(?:with|on|from|at|without|using|after|unsmeared|smeared)\b'
  ALONE: '^(?!.*(?:\b(?:pp|ps|ll|ls|sinks?)\b|(?:point|local|wall)[ -](?:to[ -])?(?:point|local|smeared|shell|wall)))(.*?)\b(?:both )?'
  SS: '(?:ss|smeared-smeared|shell-shell)\b'
  SP: '(?:sp|smeared-point|shell-point)\b'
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
  - ['^(?=.*(?:without (?:any |a )?|no )(?:wilson line|links))(.*?bar) ?\(x\)([^(),]{0,20}?) ([udscb]) ?\(x ?\+ ?z\)', '\1\2 W \3', 'no links: dbar(x) g5 u(x+z)', 'no links: dbar g5 W u']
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
  # Numbers that belong to people and dates
  - ['\b(referee|reviewer|chapter|section|figure|fig\.|table|eq\.|equation|exercise|problem|slide|appendix|lecture) #?\d+[a-z]?(?:\.\d+)?\b(?![x.,:-]\d| ?(?:point|pt)|-)', '\1', Referee 2 asks, Referee asks]
  - ['\b(?:on|by|before|until) the \d\d?(?:st|nd|rd|th)(?= *(?:[,.;)]|$))|\b(?:at|by|before|until) (?:\d\d?(?::\d\d)? ?[ap]m|\w+ o''clock)\b|\b(closes|opens|is due|meeting is|talk is) at (?:\d\d?(?::\d\d)?|five|six|seven|eight|nine|ten)\b', '\1', due on the 15th, due]
  - ['\b(can|could|would|will|thank) u\b(?! (?:quark|and d))', '\1 you', can u do a pion, can you do a pion]
  - ['\b(?:hmc|heat ?bath) (log|history|stream|run)\b(?=\s*[,.;])', '\1', 'odd in the HMC log.', odd in the log.]
  # Two measurements in one phrase
  - ['\b(?:(?:gradient[ -])?flow (?:with|using) (?=.*actions?\b))?(?:both )?(?:the )?(wilson|symanzik) and (?:the )?(wilson|symanzik) (?:(?:gradient )?flows?|(?:flow |gauge )?actions?)\b', '\1 flow and \2 flow', both the Wilson and the Symanzik flow, Wilson flow and Symanzik flow]
  - ['(?:^|(?<=\. ))(%WORDS+?),?(?: twice[:,]?)? %ONCE (%HOW(?:(?!\. )[^;,])*?),? (?:and )?%ONCE (%HOW(?:(?!\. | (?:from|using|in|for|and) | (?:at|on|with) (?!rho|alpha|both|width|\d))[^;,]|,(?=\d| \d+ (?:steps|iter)| (?:on|at) both ends))*?)(?=\.?$|\. )', '\1 \2. \1 \3', 'pion twice: once at rest, once at p = (0,0,1)', 'pion at rest. pion at p = (0,0,1)']
  - ['^((?:[a-z]+ ){0,4}(?:plaquette|polyakov loop)),? (?:before and after|with and without|(?:both )?(?:bare|thin|unsmeared|raw),? and (?:after|with)) ((?:(?!\. )[^;])*\b(?:ape|hyp|stout)\b(?:(?!\. | and )[^;])*)$', '\1 on thin links. \1 after \2', plaquette before and after 1 HYP step, plaquette on thin links. plaquette after 1 HYP step]
  - ['\b(pi|K|[DB]_?s?) decay constant(?: ?/ ?|,? and |, )(pi|K|[DB]_?s?) decay constant\b(?=,|\.|$| (?:from|with|at|on|using)\b)', '\1 and \2 decay constants', f_K/f_pi, K and pi decay constants]
  - ['\blight(?:[ -]quark)? ((?:pcac|awi)(?: quark)? mass)(?= *(?:[,.;]|$| at | with ))', 'pion \1', the light PCAC mass, the pion PCAC mass]
  - ['\b(?:transverse|longitudinal) (?:component|polari[sz]ation),? \(?(g_?[xyz]|gamma_?[xyz123])\b\)?', '\1', transverse component gx, gx]
  - ['\(wilson, (?=\d+ steps|dt|eps|step)', '(Wilson flow, ', 'flow (Wilson, 20 steps)', 'flow (Wilson flow, 20 steps)']
  # Names that are left out
  - ['^(?=.*(?:three[ -]point|3[ -]?pt))(?!.*(?:loop|potential|lattice|t_?se[pq]|t_?sink|\bL ?=))(.*?)\b(?-i:T) ?= ?(?=\d)', '\1t_seq = ', 'pion 3pt, T=7', 'pion 3pt, t_seq = 7']
  - ['\b(sinks?(?: fixed| placed)? at) (\d+)(?= *(?:[,;)]|\.(?!\d)|$))(?!, ?\d)', '\1 t = \2', sink at 5, sink at t = 5]
  - ['\b(go(?:es|ing)?|extend\w*|all the way|only|just|relations?|momenta|DAs?|PDFs?|amplitudes?) to (?=(?:\|?[pq]\|?\^?2|p_?z|[RTz]) ?= ?\d)(?<!ed only to )(?<!ct only to )', '\1 up to ', go to p^2 = 2, go up to p^2 = 2]
  - ['\b(loops|potential|lines) to (?=[RTz] ?= ?\d|\d+ ?x ?\d)', '\1 up to ', loops to 2x4, loops up to 2x4]
  - ['\b(?:up|out) to (?-i:R) ?= ?(\d+)(?:,| and) (?-i:T) ?= ?(\d+)\b(?!\.\.|, ?\d| to )', 'R up to \1, T up to \2', up to R=2 and T=6, 'R up to 2, T up to 6']
  - ['\bup to (\d+),? (?:starting|beginning) (?:at|from) (\d+)\b', 'from \2 to \1', z up to 4 starting at 0, z from 0 to 4]
  - ['\bt_?srce ?=? ?(\d+) (\d+) (\d+) (\d+)\b', 'source at (\1,\2,\3,\4)', t_srce = 0 0 0 8, 'source at (0,0,0,8)']
  - ['(?<=[,.;] )mass(?= ?= ?-0?\.\d)', quark mass, 'pion, Mass = -0.1', 'pion, quark mass = -0.1']
  - ['^(.*\b(?:axial|scalar|vector|tensor) charge\b[^.;]*\bthe (?:axial|scalar|vector|tensor)) one\b', '\1 charge', axial charge and the scalar one, axial charge and the scalar charge]
  - ['%ALONE%SS(?: and |/|, | ?\+ ?)%SP', '\1 with smeared source, smeared and point sinks,', pion SS and SP, 'pion with smeared source, smeared and point sinks,']
  - ['%ALONE%SP(?: and |/|, | ?\+ ?)%SS', '\1 with smeared source, point and smeared sinks,', pion SP/SS, 'pion with smeared source, point and smeared sinks,']
  - ['^(?=.*(?:negative|both|odd)[ -]parit)(.*?)\b(?:see|for|get) the N\*? ?\(1535\)', '\1', 'both parities, to see the N(1535)', 'both parities, to']
  - ['\b(?-i:R) to (\d+)(,? (?:and )?T) to\b', 'R up to \1\2 up to', 'R to 2, T to 3', 'R up to 2, T up to 3']
  - ['\b((?-i:R) ?<= ?\d+,? (?:and )?)(?-i:T)(?= ?<=)', '\1time extent', 'R<=2, T<=4', 'R<=2, time extent<=4']
  - ['^(?=.*parit)(.*?\b(?:positive|negative)) one\b', '\1 parity', 'both parities, or the positive one', 'both parities, or the positive parity']
  - ['\b(spin[ -](?:up|down)) ((?:proton|neutron|nucleon|lambda)) ((?:along|in) [+-]?[xyz])\b(?! ?=)', '\2 \1 \3', spin-up proton along z, proton spin-up along z]
  - ['\bmoving with (?=\w+ units? of momentum)', 'with ', moving with one unit of momentum, with one unit of momentum]
  - ['\b(?:one|a single|just one|only one) (config(?:uration)?|cfg)[,:]? \(?(?:number|no\.|#) ?(\d+)\)?', '\1 \2', 'one configuration, number 1', configuration 1]
  - ['\b(gaussian(?: smearing)?) \((\d+\.\d+), (?=\d+ (?:steps|iter|hits))', '\1 (width \2, ', 'Gaussian (1.8, 25 steps)', 'Gaussian (width 1.8, 25 steps)']
  - ['\b(alphas?(?: ?=)?) ?(\d?\.\d+)/(\d?\.\d+)/(\d?\.\d+)', '\1 (\2,\3,\4)', alphas 0.75/0.6/0.3, 'alphas (0.75,0.6,0.3)']
  - ['\b(?:shift|mov)\w* (?:its|their) source to\b', source at, shift its source to t = 8, source at t = 8]
  - ['\b(?:the )?staple (?:path )?(%LEGS)|\b(?:W|line) (?:going|running|that goes|goes) (%LEGS)', 'path \1\2', staple +z +y -z, path +z +y -z]
  - ['(?<=[xyzt]),? then (?=[+-]\d?[xyzt]\b)', ' ', path +x then +y, path +x +y]
  # Words that say again what the rest says
  - ['< ?([\w+*-]+) ?\((?:x, ?)?t\) ?\1 ?%DAGGER ?\(0\) ?>', '\1 two-point', '<pi+(t) pi+^dagger(0)>', pi+ two-point]
  - ['\bin units of \^2|\((?:source|src)[ /-](?:sink|snk)\)(?=[,.;]|$)', '', 'smeared-point (source-sink)', smeared-point]
  - ['^(?=.*potential)(?!.*flow)(.*?) (?:for|to set|to fix) the scale\b', '\1', static potential for the scale, static potential]
  - ['^(?=.*(?:->|semileptonic))(.*?) (?:for|to get) f_?[0+T](?:\(q\^?2\))?(?: and f_?[0+T])?(?= *(?:[,.;]|$))', '\1', D -> K for f_0, D -> K]
  - ['\bN ?\(1535\)(?: channel)?,? (?:i\.e\.|that is),? (?=.*negative)', '', 'N(1535), i.e. proton of negative parity', proton of negative parity]
  - ['\b(?:off[ -]diagonal|cross)[ -](?:correlator|element|entry|term) only\b(?=.*source)(?=.*sink)', correlator, 'cross correlator only: source, sink', 'correlator: source, sink']
  - ['\bthe (?:local |direct )?product (?:of )?(?=\([udscb])', 'the operator ', the product (ubar g5 c), the operator (ubar g5 c)]
  - ['\b(full (\d) ?x ?\2)(?=[,.;]|$)', '\1 matrix', full 3x3, full 3x3 matrix]
  - ['\b((?:rho|alpha) ?= ?0?\.\d+) ?[x*] ?(?=\d+ (?:steps|iter|sweeps|hits))', '\1, ', rho = 0.1 x 6 steps, 'rho = 0.1, 6 steps']
  - ['\b(0\.\d+) ?[x*] ?(\d+) steps\b', '\2 steps of \1', 0.02 x 50 steps, 50 steps of 0.02]
  - ['^(?=.*flow)(.*?)\bdelta ?t(?= ?= ?0?\.\d)', '\1step size', 'flow, Delta t = 0.01', 'flow, step size = 0.01']
  - ['\band left (?=at the (?:spatial )?origin)', '', source at t = 3 and left at the spatial origin, source at t = 3 at the spatial origin]
  - ['(?<=\. )(fix (?:to )?(?:the )?(?:coulomb|landau) gauge) (?:first|beforehand)(?=\.|$)', '\1 for all', pion. Fix Coulomb gauge first, pion. Fix Coulomb gauge for all]
  - ['\b(and|or|versus|vs\.?) bare(?= *(?:[,.;)]|$))', '\1 the bare one', smeared and bare, smeared and the bare one]
