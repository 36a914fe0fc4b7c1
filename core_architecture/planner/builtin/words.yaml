# The words that the reader knows. `(a|b|)` lists alternatives. Letter case, -ise and -ize, hyphens, underscores and the endings
# -s, -ed and -ing make no difference, and words that stand apart here may be run together. The longest spelling wins.
numbers: [zero, one, two, three, four, five, six, seven, eight, nine, ten, eleven, twelve, thirteen, fourteen, fifteen, sixteen]

# Each symbol, the facts that it states if it is in no phrase of phrases.yaml, and its spellings.
symbols:
  and break=and: and; &; as well as; plus; but; while; whereas; together with; along with; then; followed by; alongside
  or: or; nor
  also also=yes: also; too; as well; additionally; in addition; add(ing|); includ(e|ing); append; incl; incl.; besides
  change change=yes: change; switch; replace; swap; instead; rather; move; make (it|that|this); i meant
  instead_of instead_of=yes: instead of; rather than; in place of
  no instead_of=yes: no; not; without; w/o; don't; never; neither; skip(ping|); omit(ting|); drop(ping|); remov(e|ing); delete; ignor(e|ing); neglect(ing|); exclud(e|ing); disable; (turn|switch) off; no need for; forget; do not; no need (to|for); needn't; leav(e|ing) out; discard(ing|); avoid(ing|); sans; free of; get rid of; (don't|do not) (bother with|include|add|worry about); never mind; nothing; doesn't; does not; isn't; aren't; shouldn't; won't; disregard
  none: none; off; dropped; omitted; ignored; neglected; excluded; not (needed|required|included); discarded; left out; not (wanted|necessary|used|applied); unnecessary; disabled; (turned|switched) off; false
  all all=yes: all; each; every; all of them; all three; (all|both) (cases|measurements); in (each|either) case; throughout; everywhere; everything; common; shared; all of (these|those|the above); for (each|every) (one|hadron|channel)
  both all=yes: both
  same same=yes: same; identical; likewise; repeat; ditto; similarly; again; the same (thing|way|setup|settings); as (above|before); analogous(ly|); like before; matching; matched; analog; analogue; counterpart
  separately average=nothing: separately; individually; individual; one by one; unaveraged; apart from each other; one at a time; on (its|their) own; per source; source by source; resolved; separate (results|correlators|outputs|entries); (as|in) separate (measurements|files|datasets); side by side; (kept|keep them) separate; (kept|keep them|stored|store them) apart; without (summing|combining|adding)( them|); not (summed|combined|added)( together|)
  different: different; distinct
  upto: up to; up to and including; <=; until; at most; max; maximum; maximal; out to; no (larger|more|greater) than; up through; no more than; not exceeding; up until; no longer than; at the most
  below: <; less than; below
  arrow arrow=yes: ->; -->; =>
  average average=unsaid: averag(e|ed|ing); avg; mean; averages; average value; spatially average(d|); avg.; avged; arithmetic (mean|average)
  sum: sum; summed; summing
  spatial_sum spatial_sum=yes: spatial(ly|) (sum|summed|summation|integrated); (plane|volume|space|slice) summed; (sum|summed|summing|integrate|integrated|integrating) over (all |the |)(three |3 |)(spatial directions|spatial dimensions|spatial coordinates|x,y,z|x,y and z|x,y,and z|space|x vec); (sum|summed|summing) over (all |)x
  single: single
  with_and_without: with and without; without and with; before and after; both with and without
  unclear: respectively; resp.; in that order; wall (time|clock); (next|some|new|particular|specific) (gauge |)(config|configuration|cfg|source|time slice); (last|final) (gauge |)(configs|configurations|cfgs); first (gauge |)(configs|configurations|cfgs|source|time slice); differently; extended; stretched; (l|u|z) shaped; (both|all|each|every) (of |)(the |its |)charge (state|partner); (the|another) one (with|whose|where); (last time|previously|earlier|yesterday|last week|before|originally)(,|) (i|we) (used|tried|had|took|chose|set|put); (bare|standard|usual|ordinary|normal|default|regular|conventional|vanilla|traditional) (one |ones |version |case |)(and|or|as well as|versus|vs|vs.|against) (after|with|at|on|from|the|also|boosted|smeared|momentum|gaussian|stout|ape|hyp|wall|flowed|symanzik|conserved|negative|non local); (and|or|versus|vs|vs.) (the |)(bare|standard|usual|ordinary|normal|default|regular|conventional) (one|ones|version); (usual|default|standard|ordinary) (source|position) and (also |)from; (usual|default|standard|ordinary) (operator|interpolator|projector) and (also |)(with|p-)
  # What to measure
  two_point kind=two_point: (two|2) (point|pt|pts|point's)( correlator| correlators| correlation| correlation function| correlation functions| fn| func|); 2pts; 2ptf; c2(pt|)(|[t]); spectrum; spectroscopy; (two|2) (point|pt) corr; twop; c2pt[t]; c(2|2pt)[t,p]; c(2|2pt)[p,t]; c(2|2pt)[z,t]; mass correlator; (two|2) point (green function|greens function); effective (mass|masses|energy|energies); m eff; eff mass; how heavy; (two|2) (point|pt) function
  decay_constant kind=two_point named=decay_constant: decay constant(s|)
  correlator vague=yes: correlator(s|); correlation(s|); corr(s|); c[t]; c[z,t]; c[t,z]; c[p,t]; c[t,p]; g[t]; correlate; time correlator; correlation function
  three_point kind=three_point: (three|3) (point|pt|pts)( correlator| correlators| correlation| correlation function| correlation functions| fn| func|); 3pts; 3ptf; c3(pt|)(|[tau]); threep; c3(pt|)[t]; c3(pt|)[tau,tseq]; c3(pt|)[tseq,tau]; (three|3) (point|pt) function
  two_and_three kind=three_point partners=yes: (two|2)(|-) and (three|3) (point|pt); (two|2) (point|pt) and (three|3) (point|pt); (2pt|c2)(/|+)(3pt|c3); (three|3)( point| pt|) and (two|2) (point|pt)
  transition kind=three_point: transition(s|); semileptonic( decay| decays|); decay(s|); weak; decaying; turning; beta decay; transition amplitude; semileptonically; weakly
  matrix_element kind=three_point ratio=yes: matrix element(s|); ratio(s|); normalis(e|ation); zv; (divided|normalised) (by|with) (the |its |)(two|2) (point|pt)( function| correlator|)
  mass vague=yes: mass; masses; (hyperfine|mass) (splitting|splittings|difference|differences); rest mass; (energy|mass) (shift|shifts|gap|level|levels); binding energy; energy (splitting|difference); threshold; splitting; energy; energies
  analysis analysis=yes: fit(s|ted|ting|); plot(s|ted|); analys(e|is); extract(ed|ing|ion|); estimate; error(s| bars); plateau; bootstrap; jackknife; uncertaint(y|ies); (cosh|exponential|correlated|two state|one state) fit; cosh; extrapolat(e|ion)
  dispersion kind=two_point named=dispersion: dispersion( relation| relations|); speed of light; e[p]; (continuum|relativistic|energy momentum) (dispersion relation|dispersion); energy momentum relation
  matrix matrix=yes: gevp; generalised eigenvalue( problem|); variational( analysis| basis| method|); (correlator|correlation) matrix; matrix; cross correlators; (all|every) (combination|pair|pairing)(s|); off diagonal elements; off diagonals; cross (term|correlations); full matrix; (each|every) operator with (each|every)( other|); (all|every|each) (source sink|sink source|source/sink|source and sink|possible|operator) (combination|pair|pairing)(s|); (all|every|each) (combination|pair|pairing)(s|) of source and sink( operator| operators|); (each|every) (source|sink) (with|against) (each|every) (source|sink); cross (correlator|correlation|correlate|correlation function); off diagonal( element|); all (four|nine|4|9) (entries|elements)( of the matrix|); all (the |)(entries|elements) of the matrix
  diagonal matrix=no: diagonal( elements|); each (one |operator |)(only |)(with|against) itself
  charge kind=three_point named=charge: charge(s|); coupling(s|)
  g_a structure=axial kind=three_point named=charge: ga
  g_s structure=scalar kind=three_point named=charge: gs
  g_v structure=vector kind=three_point named=charge: gv
  g_t structure=tensor kind=three_point named=charge: g tensor
  form_factor kind=three_point named=form_factor: form factor(s|); ff(s|); charge radius; f+(|[q2]); f0[q2]; f(0|t|1|2)[q2]; f+ and f0; f1 and f2; dirac and pauli; charge form factor; isgur wise( function|)
  pdf kind=three_point named=pdf: (quasi |pseudo |q|)pdf(s|); (quasi |pseudo |)parton distribution(s|); quasi distribution(s|); ioffe time distribution(s|); pseudo distribution(s|)
  gpd kind=three_point named=gpd: (quasi |)gpd(s|); generalised parton distribution(s|)
  tmd kind=three_point named=pdf staple=yes: (quasi |)tmd(s| pdf| pdfs|); beam function(s|)
  amplitude kind=two_point named=amplitude: (quasi |light cone |)(distribution amplitude|da)(s|); lcda(s|)
  tmd_wave kind=two_point named=amplitude staple=yes: (quasi |)tmd (wf|wave function|wave functions)
  ward kind=three_point named=charge conserved=yes: ward identity; charge conservation; quark number(s|); count(ing|) (the |)(number of |)quarks
  pcac kind=two_point named=pcac: (pcac|awi)( quark|)( mass| masses| relation|); axial ward identity( quark|)( mass|); m (pcac|awi); current quark mass
  a4_p kind=two_point gamma=gt~g5@sink gamma=g5@source: a4 p; <a4 p>; ap; a0 p; a4p
  p_p kind=two_point gamma=g5@both: pp; p p; <p p>
  loop kind=wilson_loop: (rectangular |planar |)wilson loop(s|); (rectangular |)loop(s|); rectangle(s|); w[r,t]; r x t; wilson rectangle(s|); wloop(s|); static (quark antiquark|quark|qqbar) (wilson |)loop; rectangular (path|contour); closed (contour|path|rectangle|rectangular path); planar loop; static (colour |color |)(source|charge)s; static (wilson |)loop(s|)
  potential kind=wilson_loop named=potential: (static|heavy quark|static quark|static quark antiquark|quark antiquark|static qqbar|cornell) potential; potential; string tension; v[r]; creutz ratio(s|); sommer (scale|parameter)
  plaquette kind=plaquette: plaquette(s|); plaq
  polyakov kind=polyakov_loop: polyakov( loop| loops| line|)
  flow kind=flow: (gradient |)flow(ed|ing|)
  wilson_flow flow_action=wilson kind=flow: wilson (gradient |)flow(ed|); flow(:|,|) wilson; flow[wilson]; wilson (plaquette |gauge |)action flow
  symanzik flow_action=symanzik kind=flow: (tree level |)symanzik( improved|)( gradient|)( flow| flowed|); l(u|ue)scher weisz( flow| gradient flow|); symanzik action
  t0 kind=flow named=scale: t0; w0; scale setting; (flow |reference |)scale(s|)
  density kind=flow observable=E: (clover |)(energy|action) (density|densities); clover (energy|energies); e[t]; t2(| |*)(e|e[t]|<e>|<e[t]>); <e>; clover leaf (energy|action) density; field strength energy density; gauge (action|energy) density; e
  topology kind=flow observable=Q: (clover |)topological charge(s|); top charge; q[t]; q top; topology; topological susceptibility; (clover leaf|field theoretic|gluonic) topological charge; top. charge; topo charge; topo. charge; topo
  functional kind=gauge_condition: (gauge |gauge fixing |)functional; gauge condition
  # Sources, sinks and times
  source end=source: source(s|); src(s|); initial( state|); incoming; creation; parent; source end; source side
  sink end=sink: sink(s|); snk(s|); final( state|); outgoing; annihilation; daughter; recoil(ing|); sink end; sink side; destination
  create end=source: creat(e|es|ed|ing)
  annihilate end=sink: annihilat(e|es|ed|ing); destroy(s|ed|ing|)
  ends end=both: (both |)source(s|)( and | and the | and at | and at the | and on the |/|&|+)sink(s|); src( and |/|&|+)(snk|sink); (both |)sink(s|) and (the |)source(s|); both (at |on |)the source and (at |on |)(the |)sink; (both|each|either|the two) (end|side)(s|); initial and final( state| states|); (both |)(at |on |for )(the |)source and (at |on |for )(the |)sink; source as well as (at |)(the |)sink; (either|each) of the ends; symmetric(ally|); (incoming|initial)(|-) and (the |)(outgoing|final)( state| states|); (outgoing|final)(|-) and (the |)(incoming|initial)( state| states|); (creation|initial state) and (annihilation|final state); creat(e|es|ed) and (annihilate|annihilates|annihilated|destroy|destroys|destroyed); (both |the two |)end points; in and out
  point shape=point: point( like|); delta function; pt; (kronecker |dirac |)delta (function |)like; kronecker( delta|); delta (peak|spike)
  wall shape=wall: wall(s|)
  point_to_all shape=point@source: point to all
  smeared_smeared smear=yes@both: smeared (to |)smeared; ss; shell shell; gauss(ian|) (to |)gauss(ian|); (double|doubly) smeared
  smeared_point smear=yes@source smear=no@sink: smeared (to |)(point|local); shell point; sp; gauss(ian|) (to |)(point|local); sl; smeared (to |)unsmeared
  point_smeared smear=no@source smear=yes@sink: (point|local) (to |)smeared; point shell; point to gaussian
  point_point shape=point@source shape=point@sink: point (to |)point; local local
  wall_point shape=wall@source shape=point@sink: wall (to |)(point|local)
  wall_wall shape=wall@source shape=wall@sink: wall (to |)wall
  local local=yes: local; unimproved; ultra local; (at |)(one|a single|the same) (point|site); (at |)the same (lattice |space time |spacetime )(point|site); undisplaced; unshifted; (one|a single|the same|a common) (lattice |space time |spacetime )(point|site); single site; on site; coincident; coinciding; collocated; co located; locally
  origin: origin; lattice origin; origin of the lattice; corner of the lattice; lattice corner; (site|point|position) zero; zero(th|) site
  position: position(s|ed|); location(s|); site(s|); coordinate(s|); points; x0; x src; [x,y,z,t]; cent(red|ered); cent(re|er) (at|on); space time point; lattice (site|sites|point|points|coordinates); x,y,z,t; pos; [x,y,z]; spatial point; t srce; srce
  source_count: (n|number of) (src|source|sources); number of source (points|positions)
  random random=yes: random(ly|)( chosen| placed| distributed|); rand; rnd; pseudo random(ly|); uniformly (at |)random; (chosen |placed |picked |)in (a |)random (way|manner|fashion)
  seed: (random |rng |)seed(ed|); rng
  grid: (regular |uniform |)grid
  evenly evenly=yes: (evenly|equally|uniformly) (spaced|spread|distributed); equidistant; at (equal|regular) intervals; spread evenly
  moving moving=yes: (shift|shifted|moved|moving|moves|move|translated|varying|changing|different|redrawn)( randomly|) (with|on|for|per|between) (the |each |every |)(config|configuration|configurations); configuration dependent( shift| offset|); from (one |)(config|configuration) to (the next|config|configuration|another); (new|fresh|independent|redrawn|resampled) (positions |ones |)(on|for|per) (each |every |)(config|configuration)
  source_time: t (src|source); source time( slice| slices|s|); t(i|initial|init); t wall; time (slice |)of (the |)source
  t_seq: t (seq|sep|sink|snk|f)(s|); ts; (source (to |)sink|sink source|src snk) (time |)(separation|distance|sep)(s|); (sink|sequential|sequential source) time( slice|s|); time separation(s|); (source (to |)sink|src snk) (time|gap|interval); delta t; t(seq|sep)/a; tsrcsnk; dt(seq|sep); temporal separation(s|); sequential (source|sink)(s|) (at|on) (t|time|time slice); t(sink|snk|f|seq) - t(source|src|i|0); sequential (source|propagator|inversion)(s|) through the sink (at|on) (t|time|time slice)
  separation: separation(s|); separated; separate; distance(s|); gap
  t: t; time(s|); time slice(s|); slice(s|); (time |)window; t/a; time steps
  all_times all_times=yes: (all|every|each) (the |)(euclidean |insertion |current insertion )(time|time slice|t|tau)(s|); (all|every|each) (the |)(time|time slice|t|tau|slice)(s|); (the |)(full|whole|entire) (time|temporal) (extent|range|direction); (all|every|each) (the |)(intermediate|possible|available) (insertion |)(time|time slice|t|tau|slice)(s|); (all|every|each) (the |)(time|temporal|source sink) separation(s|); (time |)slice by (time |)slice; (one|a) (value|number|entry) (per|for each) (time slice|slice|t|time); time resolved; at (insertion |)time tau; tau unrestricted; 0<=tau<=t(seq|sep); (as a function of|versus|vs|vs.|against) (the |)(euclidean |current |operator |)(insertion |)(time|t|tau|time t|time tau); (time|t|tau) dependence; (in |)euclidean time; per (time |)slice
  later: later; away; apart; downstream
  tau: tau; insertion time(s|); t ins; t(curr|current|insert); current time(s|); insertion (time slice|point)(s|)
  # Smearing
  smear smear=yes: smear(ed|ing|s|); smooth(ing|); equally smeared; blocking
  gaussian smear=yes: gauss(ian|); wuppertal; quark (field |)smearing; gauge invariant gaussian; shell; gaussian wave function
  unsmeared smear=no: (un|non )smeared; thin; plain; original; raw; unfattened; smearing free; unmodified; untouched; unaltered; unprocessed; un(flowed|smoothed|blocked)
  width: width(s|); wvf param; smearing (width|size); smearing parameter
  w line=yes: w
  steps: step(s|); iteration(s|); iter(s|); hit(s|); sweep(s|); level(s|); (n|number of) (step|iter|iteration|smear|hit|smearing step)(s|); round(s|); pass(es|); application(s|); n(gauss|ape|stout|smr|s); wvf int par; cycle
  boost boosted=yes: (highly |)boost(s|ed|)( vector| momentum|); smearing momentum; boost parameter
  momentum_smearing smear=yes momentum_smearing=yes: momentum smear(ed|ing)
  ape: ape
  hyp: hyp; hypercubic; hyp block(ed|ing); hypercubic block(ed|ing)
  stout: stout
  alpha: alpha(s| ape|); staple weight; smearing (weight|coefficient); (ape|staple) (weight|coefficient|parameter)
  unit_links no_links=yes: (unit|trivial|identity) (gauge |)links; (gauge |)link (free|less); wilson line free
  links: (gauge |)link(s|); gauge field(s|); link variables; gauge connection; (path ordered |ordered |)product of (the |)(gauge |bare |)links; link product; chain of links
  spatial: spatial(ly|); space( like|); 3d; three dimension(s|al); spatial only; spatial directions only
  temporal: temporal; time like; time direction; temporally
  four_d directions=all: 4d; four dimension(s|al); all (four |4 |)directions; (four|4) directions; (all|four|4) (four |4 |)(dimensions|space time directions)
  # Momenta
  momentum: (three |3 |spatial |total |)(momentum|momenta); mom(s|); moving; momentum project(ed|ion); (lattice|hadron|integer) (momentum|momenta); momentum (vector|mode|modes|projections); p vec; wave vector; wave number; (moving |)frame; impulse
  equivalent orbit=rotations: equivalent (momenta|directions); (cubic(ally|) |rotationally |symmetry )(equivalent|related) (momenta|directions|ones); (its |their |)(cubic |)rotations; equivalents; cubic orbit; (all |)(its|their) (permutations and sign changes|permutations and reflections)
  p_sink: p(f|'|sink|snk|final|out)
  p_source: p(src|source|initial|in=)
  p_squared: (p|n)2; (momentum|momenta) squared; p squared; mom2( max|); !p!2; !n!2; p max2; p2 max; p*p; p.p; (momentum |)shells
  q_squared: q2; q squared; !q!2
  p_x: px; nx
  p_y: py; ny
  p_z: pz; nz; p3
  q_x: qx
  q_y: qy
  q_z: qz
  k_z: kz
  transfer: (momentum |)transfer(s|); (current|insertion|injected|transferred) (momentum|momenta); momentum (insertion|injection)(s|); inject(ed|ing|s|) momentum; (three|3) momentum transfer; momentum (injected|inserted|transferred|flowing|carried)
  q kind=flow observable=Q: q
  rest: rest( frame|); (zero|vanishing|0) (three |spatial |total |)(momentum|momenta|mom); stationary; (zero|vanishing|null) p; motionless; not moving; no net momentum; momentum zero; centre of mass frame; center of mass frame; zero mode; no phase( factor|); null (momentum|momenta); non moving; un boosted; p vector zero; zero (momentum|p) (sector|frame)
  least_momentum: (lowest|smallest|first|minimal) non (zero|vanishing) (lattice |)momentum; unit momentum; (lowest|smallest|minimal|minimum) (allowed|possible|available) (lattice |non zero |)momentum; (smallest|minimal) momentum; (one|a single) quantum of momentum
  breit breit=yes: breit( frame| kinematics|)
  nonzero: non (zero|vanishing); finite
  sink_rest momentum:rest@sink: (zero|vanishing|no) (sink|final|final state|outgoing) (momentum|momenta)
  source_rest momentum:rest@source: (zero|vanishing|no) (source|initial|initial state|incoming) (momentum|momenta)
  forward transfer:rest: forward( limit| kinematics|); (zero|vanishing|no) (momentum transfer|transfer|recoil); no momentum (injected|inserted|insertion|injection)
  # Operators, currents and spin
  operator: operator(s|); op(s|); o; bilinear(s|); basis; (quark|fermion) bilinear(s|)
  interpolator interpolator=yes: interpolator(s|); interpolating (operator|field|current|bilinear)(s|); chi; interp
  measured measured=yes: measured current
  diquark: diquark( structure| channel|)
  current current=yes: current(s|)( insertion| insertions| operator| operators|); (operator |)insert(ion|ions|ed|ing|)( operator|); j; j mu; vertex; probe(d|); inserts; photon( vertex|); j(4|0|t|x|y|z|nu)=
  gamma: (gamma|dirac)( matrix| matrices| structure| structures|s|); spin structure(s|); g; dirac bilinears; matrices
  placeholder placeholder=yes: gamma placeholder
  descriptor descriptor=yes: (second|other|alternative|alternate|following|custom|modified|lesser used|less common) (nucleon |proton |baryon |pion |meson |)(operator|interpolator|interpolating field|interpolating operator); chi(1|2); (spin |isospin |iso )triplet; (spin|flavour|flavor) (symmetric|antisymmetric); spin singlet; anti symmetric; antisymmetrised; diquark anti diquark; ioffe (current|operator|interpolator); (good|bad) diquark; (linear|normalised) combination; (two|three) term; product operator; operator product; product of (two |the |the two |)(bilinears|operators); colo(u|)r antisymmetric; upper (spin |spinor |dirac |)components; pair; v-a; v minus a; left handed; (s|j|m)z=0; anti symmetrised in flavo(u|)r; flavo(u|)r antisymmetrised
  sixteen gamma:sixteen: (all |all the |)(16|sixteen) (gamma|dirac|bilinear)( matrix| matrices| structure| structures|s|); all (the |)(gamma|dirac)( matrix| matrices| structure| structures|s); all (16|sixteen); (full|complete) (set of |)(16 |sixteen |)(gamma|dirac) (basis|matrices|structures); every (gamma|dirac) (matrix|structure); (all |all the |)(16|sixteen) (bilinears|currents|gamma insertions); all (the |)bilinears; all (16|sixteen) (matrices|structures|channels|of them|elements); (full|complete|whole|entire) clifford (algebra|basis); (whole|entire) dirac basis; (full|complete) dirac algebra
  scalar structure=scalar: scalar; j(p|pc)=0+(+|); (identity|unit) (bilinear|matrix|gamma|gamma matrix|dirac matrix|dirac structure); 0++; [0+]
  pseudoscalar structure=pseudoscalar: pseudo scalar; j(p|pc)=0-(+|); 0-+; [0-]
  vector structure=vector: vector; j(p|pc)=1-(-|); v mu; 1--; [1-]
  axial structure=axial: axial( vector|); pseudo vector; helicity; j(p|pc)=1+(+|); 1++
  tensor structure=tensor: tensor; transversity
  electromagnetic flavour=electromagnetic: electro magnetic; em; e.m.; sachs
  electric sachs=electric: electric; ge
  magnetic sachs=magnetic: magnetic; gm
  conserved conserved=yes: conserved; noether; exactly conserved; point split (vector |)current; conserved point split; conserved [point split]
  component: component(s|); (lorentz|cartesian) component(s|)
  all_components component=xyzt: all (four |4 |six |6 |)(components|mu); all (four |4 |)(lorentz|space time|spacetime|vector|euclidean) (components|indices); all (four |4 |)lorentz directions; all mu values
  v4 structure=vector component=t: v(4|t|0); charge density
  a4 structure=axial component=t: a4; axial charge density
  isovector flavour=isovector: iso vector; u-d
  isoscalar flavour=isoscalar: iso scalar; u+d
  isospin: isospin; i=
  u flavour=u: u; up; (u|up) quark(s|)
  d flavour=d: down; (d|down) quark(s|)
  s flavour=s: s; strange; (s|strange) quark(s|); strangeonium
  c flavour=c: c; charm; (c|charm) quark(s|); charmed; doubly charmed; (singly|triply) charmed; (doubly|double) charm; charmonium
  b_quark flavour=b: bottom; beauty; (b|bottom|beauty) quark(s|); (singly|doubly|triply) (bottom|beauty|bottomed); double bottom; bottomonium
  light flavour=light: light( quark| quarks|); light light
  u_and_d flavour=u flavour=d: (u|up)(-|) and (d|down)( quark| quarks|)
  antiflavour flavour:flavour: (u|d|s|c|b|up|down|strange|charm|bottom|light) anti quark(s|); (u|d|s|c|b)bar( quark| quarks|); anti (u|d|s|c|b|up|down|strange|charm|bottom)( quark| quarks|); (u|d|s|c|b) bar
  quark: quark(s|)( field| fields|); fermion(s|)( field| fields|)
  antiquark: anti quark(s|)
  flavours flavour=each: (each|every|all|per) (quark |valence |)flavo(u|)r(s|); flavo(u|)r (by flavour|by flavor|separated|decomposition)
  flavour_changing flavour_changing=yes: flavo(u|)r changing; flavo(u|)r changing neutral; heavy to (light|heavy)
  meson body=meson: meson(s|ic|)
  baryon body=baryon: baryon(s|ic|); hyperon(s|); (baryon |)(octet|decuplet)( baryon|)
  multiquark body=multiquark: tetra quark(s|); (two|di) meson; meson meson; four quark; (meson |)molecule; molecular; z(c|b|cs)(|+); x[3872]; zc[3900]; t(bc|cs|bs); penta quark(s|); meson baryon; baryon meson; five quark; pc(|+); pc[4312]; di baryon(s|); two (nucleon|baryon); six quark; h dibaryon; di nucleon; nucleon nucleon; baryon baryon; nn; hexa quark; nucleus; nuclei; nuclear; (three|four) (nucleon|baryon); system
  charged charge_state=charged: charged; electrically charged
  plus_charged charge_state=positive: positive(ly|) charge(d|)
  minus_charged charge_state=negative: negative(ly|) charge(d|)
  neutral charge_state=neutral: neutral
  all_terms all_terms=yes: (all|every) (the |possible |)(wick |)(contraction|diagram|graph)(s|)
  connected connected=yes: (quark line |)connected; (fully|quark|purely) connected
  disconnected: (quark line |)disconnected( loops| loop|); quark loop(s|); hairpin(s|); annihilation (diagram|diagrams|graph|graphs|contribution|contributions); self contraction(s|); (quark |)disconnected (quark |)loop(s|); self loop; closed (quark |)loop; tadpole; bubble; (charm|strange|quark|bottom|heavy quark|valence) annihilation( diagram| diagrams|); annihilation (effects|terms|term|piece|pieces|part); sea (quark |)(loop|contribution)
  projector projected=yes: project(or|ors|ion|ions|ed|ing|)( matrix| operator|); proj; trace(d|) (with|against); tmat; polarisation (matrix|projector)
  positive: positive; even
  negative: negative; odd; minus
  parity: parity; parities
  positive_parity parity=positive: parity(+|=+|+1|=+1); +(ve|) parity; pos parity; (jp=|j=|)1/2+; pos. parity; upper parity; parity plus; plus parity; forward parity
  negative_parity parity=negative: parity(-|=-|-1|=-1); -(ve|) parity; parity partner; neg parity; (jp=|j=|)1/2-; (opposite|wrong) parity; (negative|odd|opposite) parity partner; neg. parity; parity minus; (reversed|flipped|other) parity; parity -1
  unpolarised polarisation=none: un polarised; unpol; spin average(d|); unpol.; spin summed; t unpol; gamma unpol
  polarised: polarised; pol; pol.; polarise; (spin|helicity) difference; spin asymmetry; spin up minus spin down; difference (between|of) (the |)spin up and (the |)(spin |)down( states|)
  polarisation: polarisation(s|)
  xyz direction:signed: i=x,y,z; i=1,2,3; i=1..3; x,y(,|, and | and )z; (all |the |)(three|3) (spatial |spin |)(polarisation|component|direction)s; (three|3) (spin|polarisation) states; (all |the |)(three|3) (spatial |)(gamma matrices|gammas|axes|orientations|vector components); (i|k|j)=(x,y,z|1,2,3|1..3); (i|k|j) in {(x,y,z|1,2,3)}; spatial (gamma matrices|gammas|indices|index|lorentz index|lorentz indices|axes); (lorentz|vector) (index|indices); xx,yy(,|, and | and )zz
  spin_up: spin up; spin (pointing|is|aligned) up
  spin_down: spin down; spin (pointing|is) down
  spin_half spin=1/2: (spin|j=) 1/2
  spin_three_halves spin=3/2: (spin|j=) 3/2; rarita schwinger
  spin: spin
  # Wilson lines and loops
  line line=yes: (straight |)(wilson|gauge) line(s|); line(s|); non local; displac(e|ed|ing|ement|ements); displaces; point split; bilocal; gauge transporter; parallel transport(er|ed|); (gauge |)link path; link insertion; gauge link line; wl; non locality; spatially (separated|extended|displaced); (gauge |)link (extended|connected|separated); pull(ed|ing|) apart; (spread|moved|taken|set|held) apart; spatially non local; bethe salpeter( wave function| amplitude|); gauge string; gauge connector; (wilson|gauge) line based
  shifted line=maybe: shift(ed|ing|); split; offset; straight; transport(ed|)
  staple staple=yes: staple(s| shaped|)
  path: path(s|); route; contour
  length: length(s|); long; line length(s|); z/a; n link(s|); (number of|no. of) links; z(sep|len)
  z_max: z max
  from_zero from_zero=yes: (starting|start|starts|beginning) (from|at|with) (zero|no|vanishing) (separation|length|displacement|distance); including (z=0|zero separation|zero length|zero displacement|the local case|the local point|the local limit); includ(e|ing) (0|zero); (z=0|zero|0) (is |)included
  transverse: b(t|perp); (transverse|perpendicular)( separation| separations| width| distance| displacement| extent| offset|); staple width(s|); transversely
  depth: l; eta(=|max); staple (length|extent|depth)(s|); depth(s|); (arm|leg)( length|s|); longitudinal extent
  direction: direction(s|); axis; axes; dir
  r_and_t: "[r,t]"
  r: r; spatial (extent|size|side|length|separation)(s|); r/a; spatial (width|distance)(s|); space extent; spatial dimension; space dimension
  wide: wide
  t_extent: (temporal|time) (extent|size|side|length)(s|); time like extent; temporal (height|distance)(s|); height; (temporal|time) dimension; duration
  size: size(s|); extent(s|); side(s|); dimensions
  plane: plane(s|); orientation(s|); planar orientations
  volume gauge_mean=yes: (lattice |)volume; all (the |)(lattice |)sites; all lattice points; the whole lattice; (all |)translations; (entire|full|whole) (lattice|volume); space time volume; spatial volume; translation(al|ally|)( invariance|); re tr(/3|/nc|); real part of the trace; re tr(| w| u)/(3|nc); (normalised|real) trace; (divided|normalised) by (3|nc|three); (1/3|1/nc|[1/3]) re tr; divid(e|ing) by (3|nc|three); (normalised|divided) by the number of colo(u|)rs; (one third|1/3) (of |)the (real |)trace; normalised to (one|1|unity); traced and normalised; (real part of the |real |)trace over (nc|3); tr/(3|nc)
  traced: trace(d|)
  # Flow and gauge fixing
  step_size: (flow |)step size; epsilon; eps; dt; (time|flow time|integration) step; stepsize; step length
  flow_time: flow time(s|); t flow; flow time range; tf max; t(flow|) final; t/a2
  at_end every=last: at the (very |)end( of the flow|); (at|after) the (final|last) (step|flow time|flow step)
  coulomb: coulomb
  landau: landau
  fixing gauge=unsaid: gauge fix(ing|ed|); fix(ing|) (the |to |)gauge; fix; fixing; fixed gauge; gf; gfix; gaugefix; (gauge |)(rotat|transform)(e|ed|ing|ation|ion|)
  gauge: gauge
  unfixed gauge=no: unfixed( gauge|); un(|-)gauge fixed; non gauge fixed; gauge unfixed; without fixing the gauge; leav(e|ing) the gauge (as is|as it is|alone|untouched|free); (no|without) (any |a |)gauge condition
  theta: theta
  # The ensemble and the solver
  ensemble: (clqcd |gauge |)ensemble; preset; lattice(s|)
  configs: (gauge |)(config|configuration|cfg|conf)(s|)( number| numbers|); trajector(y|ies)
  first_config: first (gauge |)(config|configuration|cfg)
  last_config: (last|final) (gauge |)(config|configuration|cfg)
  kappa: kappa; hopping parameter; hopping
  quark_mass: (bare |valence |)quark mass(es|); (bare|valence) mass; (a|)m(0|q); m; am=
  flavour_mass: (a|)m(l|light|ud|u|d); (a|)m(s|strange); (a|)m(c|charm); (a|)m(b|bottom)
  flavour_kappa: kappa(l|light|ud|u|d); kappa(s|strange); kappa(c|charm); kappa(b|bottom)
  csw: c sw; clover coefficient
  tolerance: tolerance; tol; precision; residual; accuracy; stopping criterion; convergence criterion; resid; rsd; rsdcg; (relative|true) residual; stop(s|ping|) (at|when); converge(d|nce|) to; until converged to; stopping (condition|residual); (residual|tolerance|precision|solver) down to; target (residual|precision); (precision|tolerance|accuracy|residual) (of|for|in) (the |)(solver|inverter|inversion|cg)
  solver: solver; solve(s|d|); invert(er|ed|); inversion(s|); cg; bicgstab
  propagator vague=yes: propagator(s|)
  wilson_quarks clover=no: (unimproved |)wilson (quark|fermion|action|fermion action|quark action)(s|); unimproved wilson
  clover clover=yes: (wilson |)clover( improved|)( wilson|)( quark| quarks| fermion| fermions| action|)
  action action=yes: (fermion |quark |)action; dirac operator
  antiperiodic t_boundary=antiperiodic: anti periodic( temporal| time|)( boundary| boundaries| boundary condition| boundary conditions| bc| bcs|)( in time| time| in t|)
  anisotropic: anisotrop(y|ic)
  periodic t_boundary=periodic: periodic (in time|time|boundary conditions in time|temporal boundary conditions); periodic (boundary conditions|boundary|bc|bcs)
  beta: beta
