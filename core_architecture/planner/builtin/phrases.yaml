# How words state facts together. On the left is a regular expression over the symbols of words.yaml and the values NUM, VEC3,
# VEC4, PAIR, SIZE (2x3), DIR (+z), PATH, PLANE, OP (operators), SPIN (matrices), HADRON and NAME. On the right are the facts:
# `slot=constant`, or `slot:reader` with a function of readers.py; `@end` fixes the end, and `!` refuses. The longest phrase wins.
# Any glue may stand between symbols, but `sink{at,on}` must follow `at` or `on`, and `sink{}` no glue; `<` is an opening bracket.
parts:
  END: (source|sink|ends)
  FAT: (ape|hyp|stout)
  FLAVOUR: (u|d|s|c|b_quark|light)
  STRUCTURE: (scalar|pseudoscalar|vector|axial|tensor)
  AND: (comma? and|comma)
  COUNT: (NUM different?)
  UNIT: (links|position)
  MOMENTUM: (momentum+ (p|n)?|p)
  TRANSFER: (transfer q?|momentum? q)
  SMEAR: (gaussian smear?|smear gaussian?)
  BOTH_ENDS: (smeared_smeared|smeared_point|point_smeared|point_point|wall_point|wall_wall)
  OPS: OP (AND OP(?! END|current|projector))*

phrases:
  comma: break=comma
  comma and+: break=comma~and
  stop: break=stop
  close|instead_of (NUM|VEC3|VEC4)?(?=stop|comma|$)|^no(?=comma|stop)|single(?! source|gaussian|smear|random)|t{} (?=correlator{}|two_point{}): ""
  operator|gamma|quark|component|diquark|links|path|size|length|direction|plane|r_and_t|flow_time|configs|ensemble|solver|spin? traced spin?: ""
  same (operator|interpolator|gamma|HADRON) both? ends|same (?=NUM{} steps|OP{}|operator{}|interpolator{})|grid (?=point? source): ""
  same (?=gaussian{}|smear{}|width{}|momentum_smearing{}|momentum{}|t_seq{}|separation{}|point{}|wall{}|random{}|NUM{}|source{}): alike=yes
  (all|both) (?=HADRON{}|sink{}|flow{}|source{}|wall{}): several=yes
  (all|both) (?=projector{}|plane{}|operator{}|interpolator{}|current{})|all_times{from}|(?<=source|wall) all_times{on,at}: "!List each one that you want."
  both? ends|sink and source: end=both
  create source{at,by,on}: end=source
  annihilate sink{at,by,on}: end=sink
  (?<=source) AND? no sink|no sink(?! smear)|no sink SMEAR: smear=no@sink
  no source SMEAR: smear=no@source
  no (?=HADRON|loop|plaquette|polyakov|flow|wilson_flow|potential|two_point|three_point): remove=yes

  # What to measure, and with which operators
  two_and_three correlator: kind=three_point partners=yes
  SIZE (?=matrix|correlator|two_point): matrix=yes matrix_size:values
  amplitude matrix_element|matrix_element amplitude: kind=two_point named=amplitude
  a4_p AND? p_p|p_p AND? a4_p: kind=two_point gamma=gt~g5@sink gamma=g5@sink gamma=g5@source
  w (?=r|t NUM): kind=wilson_loop
  two_point matrix_element{for}: ratio=yes
  flow (links|configs)? wilson_quarks: flow_action=wilson kind=flow
  HADRON: hadron:text
  HADRON HADRON{}: hadron:together word=together
  (?<=and HADRON) local{,at,on}: "!It may be one operator or two correlators. Write `K+ K+ at one point`, or leave it out."
  all NUM quark: ""
  NUM FLAVOUR{}(?! boost|propagator|solver|smear|separation|current|line|mass|quark_mass|kappa|NUM): quark_count:by_flavour
  isospin NUM: isospin:values
  operator? OP operator?|operator OP{<} (AND OP)+: operator:values
  NUM operator OPS: operator:counted
  NUM (?=interpolator OP): ""
  (p|n) OP: definition:definition
  scalar diquark: diquark=C~g5
  (vector|axial) diquark: diquark=C~g[xyzi]
  gamma? SPIN gamma?: gamma:values
  both HADRON local: local=yes
  local and (?=line|shifted)|line and local: "!Ask for the local and the nonlocal version in two sentences."
  no FLAVOUR? disconnected|disconnected none: connected=yes
  disconnected: "!Ask for the connected part, and write each loop in the request language, as in `quark loop of sbar s; Z4 volume noise; 16 hits`."

  # Currents and spin
  current operator? OPS|OPS current(?! OP): currents:values
  COUNT current OPS: currents:counted
  current gamma? SPIN|gamma? SPIN current(?! OP): gamma:values current=yes
  (?<=current|vector|axial|scalar|tensor|SPIN) (all|both) quark: flavour=each
  (?<=conserved) current? comma? (no|instead_of) local: ""
  both? (local and conserved|conserved and local): lattice_current=local lattice_current=conserved
  isovector electromagnetic{}: flavour=isovector structure=vector
  electric AND magnetic: sachs=electric sachs=magnetic
  FLAVOUR arrow FLAVOUR|(?<=current|OP|SPIN) (quark|antiquark)(?! line|shifted|boost|and|separation|quark|antiquark): flavour:flavour
  (?<=vector|axial|current|OP) (temporal|t direction|t{along})(?! component|STRUCTURE|current|NUM): component=t
  (temporal|t) component|component (temporal|t)|temporal (?=STRUCTURE|current|conserved|isovector|electromagnetic|local): component=t
  spatial component|spatial (?=STRUCTURE|current|conserved|isovector|electromagnetic|local): component=xyz
  spatial? DIR component|component DIR|(?<=vector|axial|current) DIR direction?(?! upto? NUM): component:signed
  (spin|parity) projector|traced (correlator|spin)? (?=SPIN{with}): projected=yes
  (spin|parity)? projector (gamma|t|p)? SPIN|SPIN (spin|parity)? projector(?! SPIN)|t SPIN: projector:values
  positive parity|parity positive: parity=positive
  negative parity|parity negative: parity=negative
  both parity|both? positive parity? and negative parity: parity=positive parity=negative
  polarised|(polarised|polarisation|spin) projector? direction? (positive|negative)? (DIR|xyz) direction?|DIR (polarised|polarisation): polarisation:polarisation
  (spin_up|spin_down|spin_up and spin_down) ((projector|polarisation|polarised)? direction? (positive|negative)? DIR direction?)?: polarisation:polarisation
  average all? (NUM? spatial? polarisation|spin|xyz|NUM? spatial (component|direction)) xyz?|average all? xyz (polarisation|component|direction): average=polarisations
  (polarisation|xyz|spatial component) average|average SPIN xyz: average=polarisations
  average all? (SPIN|DIR) (component|polarisation|direction)?: average=polarisations averaged:three_axes
  (all? polarisation|xyz polarisation?) separately|(all|separately) polarisation|all xyz|no average (polarisation|xyz): polarisations=separate

  # Sources and times
  single? point: shape=point
  single wall: shape=wall
  single (?=source|gaussian|smear|random): count=1
  BOTH_ENDS AND BOTH_ENDS|(point|wall) source and SMEAR source|SMEAR source and (point|wall) source: "!Give each pair of a source and a sink its own sentence."
  point_to_all propagator: shape=point@source
  (?<!source|sink|ends) both? (point|local|unsmeared) and SMEAR (?=END): smear=no smear=yes
  (?<!source|sink|ends) both? SMEAR and (point|local|unsmeared) (?=END)|with_and_without SMEAR: smear=yes smear=no
  position? spatial? origin: position:origin
  position? VEC4|spatial? position VEC3|(?<=source) VEC3(?! momentum(?! VEC3)): position:values
  t? (source_time|t0) NUM|(?<=wall) t NUM: t:values@source
  COUNT (?=(random|evenly|gaussian|smear|boost|point|wall|coulomb|gauge|fixing)* source|random|evenly|wall)|source_count NUM: count:values
  seed NUM: seed:values
  (SIZE|VEC4|DIMS) source? grid|grid (point? source comma?)? SIZE|grid VEC4: grid:values
  evenly (t|temporal): evenly=time
  (?<=source|wall) all NUM t: source_stride:values
  random (shifted|change|momentum)? moving: moving=yes
  average all? source position?|source average: average=source
  sum all? source position?: sum=source
  no average (all? (source|momentum))?|all? (source|momentum) separately: average=nothing
  COUNT? t_seq t_seq? NUM (t(?! NUM))?|t_seq t NUM: t_seq:counted
  ends separation NUM t?|separation (ends|source sink) NUM t?|separation NUM t? ends(?! smear|operator|OP)|NUM t separation ends: t_seq:values
  (?<=sink) NUM t (later source?|source)|(?<=ends) NUM t? later|NUM t (later source?|t_seq|ends): t_seq:values
  separation NUM (t|UNIT)?: separation:values
  t t? upto? NUM|upto t NUM: t:values
  tau upto? NUM|upto tau NUM|(?<=current) t NUM: tau:values
  sum (all_times|tau(?! upto? NUM))|sum (?=(t|tau) upto? NUM): sum=time
  average (all_times|tau(?! upto? NUM))|average (?=(t|tau) upto? NUM): average=time
  sum all? sink? (spatial (position|volume|DIR)?|volume|position): spatial_sum=yes

  # Quark and link smearing
  SMEAR|smear quark|spatial (?=gaussian{}): smear=yes
  no SMEAR|SMEAR none: smear=no
  (width|w|sigma|width (w|sigma|rho)|(w|sigma) width) NUM|(?<=comma) NUM wide(?= comma NUM steps): width:values
  COUNT SMEAR? width comma? NUM: width:counted smear=yes
  steps n? NUM|n NUM|smear steps NUM: steps:values
  (NUM|single) smear? steps(?! NUM|DIR{in,along})|NUM smear? steps(?= NUM): steps:first
  NUM gaussian smear? steps: steps:first smear=yes
  boost smear? k? VEC3|k VEC3: boost:values
  (boost k?|k) NUM momentum? DIR direction?|boost? k_z NUM: boost:vectors
  (FLAVOUR|quark|antiquark|antiflavour) boost k? VEC3: field_boost:by_flavour
  boost SMEAR: smear=yes momentum_smearing=yes
  (momentum_smearing|boost SMEAR) boost? k? VEC3: smear=yes boost:values
  no (boost smear?|momentum_smearing): boost:rest
  smear? links? FAT smear? links? smear?: fat:symbol
  (NUM|single) FAT smear? links? smear? steps: fat_steps:first fat:symbol
  (NUM|single) (?=(spatial|four_d) FAT smear? links? smear? steps): fat_steps:first
  alpha (NUM|VEC3)|(?<=hyp) (VEC3|NUM(?! steps)): alpha:values
  rho NUM: rho:values
  spatial (links|direction)|(?<!plaquette) spatial(?! loop|plaquette|gaussian{}): directions=spatial
  smear (?=spatial{} links|line|loop|plaquette|polyakov)|smear links|links smear: fat=unsaid
  unsmeared links|no (links smear|smear links|FAT smear? links?)|links (unsmeared|no smear|smear none): fat=no

  # Momenta
  (?<!projector) (p_squared{to}|q_squared{to}) NUM: "!Write `p^2 <= 2` for all up to it, or `with p^2 = 2` for those alone."
  all? COUNT? (MOMENTUM|n) VEC3|VEC3 (momentum(?! VEC3)|(?=and all? equivalent))|MOMENTUM NUM(?! DIR)|projector (sink|correlator|two_point)? VEC3{on,onto,to}: momentum:vectors
  MOMENTUM upto? NUM (positive|negative)? DIR direction?|MOMENTUM DIR direction? p? upto? NUM momentum?|MOMENTUM? (p_x|p_y|p_z) upto? NUM: momentum:vectors
  (NUM momentum|single momentum|least_momentum) (positive|negative)? DIR direction?|NUM DIR{of} momentum(?! NUM|VEC3): momentum:vectors
  all? nonzero? MOMENTUM? p_squared (upto|below)? NUM|all? MOMENTUM? upto p_squared NUM: momentum:shell
  rest|no momentum|MOMENTUM (rest|none): momentum:rest
  all END? momentum NUM|momentum all NUM: momentum:vectors@both
  all END? momentum rest|rest all(?! DIR|NUM|t): momentum:rest@both
  momentum? p_sink (VEC3|NUM): momentum:vectors@sink
  momentum? p_source (VEC3|NUM): momentum:vectors@source
  COUNT? TRANSFER VEC3|TRANSFER NUM(?! wilson_flow{}|symanzik{}|flow{}|steps{}) (DIR direction?)?|TRANSFER? (q_x|q_y|q_z) upto? NUM|TRANSFER DIR{along,in} direction? upto? NUM|MOMENTUM VEC3 current{at,through,into,via,by,on,to}: transfer:vectors
  all? nonzero? (TRANSFER|momentum)? q_squared (upto|below)? NUM|all? TRANSFER upto q_squared NUM: transfer:shell
  average all? momentum(?! VEC3|p_squared)|average (?=all? momentum (VEC3|p_squared)): average=momentum
  and all? equivalent: orbit=rotations
  (FLAVOUR|quark|antiquark|antiflavour) momentum{,is}: "!A momentum is the whole hadron's. A smearing has a `boost`."

  # Wilson lines. A number is a length only beside a name of one, or a unit of one.
  separation quark{} (and? antiquark)?|(quark and? antiquark|antiquark and? quark) (?=separation|line): line=yes
  quark and? antiquark: ""
  (FLAVOUR|quark) (line|shifted)|(line|shifted|separation) (FLAVOUR|quark): line=yes displaced:flavour
  (antiquark|antiflavour) (line|shifted)|(line|shifted) (antiquark|antiflavour): "!W displaces the quark. Ask for the opposite direction, or the antiparticle."
  w NUM UNIT: line=yes lengths:values
  path? PATH: path:values
  (length|separation)? DIR separation? upto? NUM UNIT?|(length|separation)? upto DIR NUM|z_max NUM: lengths:values length_axis:signed
  (length upto?|upto length|separation upto|upto separation) NUM UNIT?|upto? NUM UNIT(?! length? (spatial|t|temporal)) (length|later)?: lengths:values
  (?<=line|shifted|DIR) upto? NUM{by,of,=,:,to} (?=comma|stop|and|$)|upto? NUM (?=positive? DIR{in,along} direction?(?! NUM))|(?<=line) upto NUM: lengths:values
  DIR (direction length?|length) upto? NUM UNIT?: direction:signed lengths:values
  single UNIT (?=DIR{in,along})|NUM steps (?=(positive|negative)? DIR{in,along}|(positive|negative){in,along} DIR): lengths:first
  (positive|negative)? DIR direction?|direction DIR: direction:signed
  (transverse b?|b) upto? NUM links? (DIR direction?(?! NUM))?: transverse:values transverse_axis:signed
  transverse direction? DIR: transverse_axis:signed
  depth (depth|length|size)? upto? NUM links?: depth:values
  no (links|line)|(links|line) none: no_links=yes

  # Loops
  all? r r? upto? NUM|NUM UNIT? wide (spatial direction?)?|upto r NUM|NUM UNIT? length? spatial{in,along} direction?(?! FAT|smear|links): r:values
  t_extent t? upto? NUM|NUM UNIT? length? (t{in,along}|temporal{in,along}) direction?(?! NUM|later|source|ends|t_seq|plane): t_side:values
  all? (r AND t|r_and_t) (both|all)? upto? NUM: r:values t:values
  all? size? upto? SIZE|(r AND t|r_and_t) PAIR|SIZE r_and_t: sizes:values
  w PAIR: kind=wilson_loop sizes:values
  average? all? (NUM|xyz)? (spatial t|temporal)? plane? PLANE plane?: planes:last
  average? all? NUM? (temporal|spatial t|spatial temporal) plane|(temporal|spatial t|spatial temporal) (?=loop|plaquette|polyakov): planes=temporal
  average? all? NUM? spatial plane|spatial (?=loop|plaquette): planes=spatial
  average? all NUM? plane: planes=all
  spatial and temporal (?=plaquette): planes=spatial planes=temporal
  temporal and spatial (?=plaquette): planes=temporal planes=spatial
  average spatial? (volume|position|plane|ensemble) (and plane)?|volume average|(average|(?<=and|comma)) all position: gauge_mean=yes

  # Flow and gauge fixing
  temporal density: kind=flow observable=E_temporal
  spatial density: kind=flow observable=E_spatial
  spatial and temporal density: kind=flow observable=E_spatial observable=E_temporal
  temporal and spatial density: kind=flow observable=E_temporal observable=E_spatial
  (step_size|steps size) step_size? NUM|steps step_size NUM: step_size:values
  NUM flow? steps (size|step_size|length)? NUM(?! steps|FAT): flow_steps:first step_size:last
  NUM wilson_flow steps: kind=flow flow_action=wilson flow_steps:first
  NUM symanzik steps: kind=flow flow_action=symanzik flow_steps:first
  NUM wilson_flow steps (size|step_size)? NUM(?! steps|FAT): kind=flow flow_action=wilson flow_steps:first step_size:last
  NUM symanzik steps (size|step_size)? NUM(?! steps|FAT): kind=flow flow_action=symanzik flow_steps:first step_size:last
  NUM flow steps: kind=flow flow_steps:first
  flow_time t? upto? NUM|upto flow_time t? NUM|(?<=flow|wilson_flow|symanzik) tau upto? NUM: t:values
  all NUM{} steps: every:values
  all steps|all flow_time: every=1
  fixing? (configs|links)? (coulomb|landau) gauge? fixing? links?: gauge:symbol
  gauge fixing: gauge=unsaid
  no gauge? fixing|fixing none: gauge=no
  (tolerance? theta|fixing tolerance) (upto|below)? NUM: gauge_tolerance:values

  # The ensemble and the solver
  ensemble? NAME ensemble?: ensemble:text
  configs CONFIGS: configs:text
  NUM{first} configs: first_configs:values
  first_config: first_configs=1
  last_config: first_configs=last
  (NUM|single) configs: "!Name them, as in `configurations 100:500:50`."
  ensemble? DIMS ensemble?|SIZE ensemble|ensemble size? SIZE: dims:values
  (FLAVOUR? quark_mass|FLAVOUR mass quark_mass?|mass (FLAVOUR|quark_mass)|(FLAVOUR? mass|quark_mass)? flavour_mass) NUM|quark_mass NUM FLAVOUR: mass:flavoured
  FLAVOUR? (kappa kappa?|flavour_kappa) NUM|kappa NUM FLAVOUR: kappa:flavoured
  FLAVOUR? csw csw? NUM: csw:flavoured
  FLAVOUR? (solver propagator? tolerance|propagator tolerance) (upto|below)? NUM|solver NUM{to}: tolerance:flavoured
  tolerance (upto|below)? NUM|NUM tolerance: precision:flavoured
  anisotropic: "!The ensemble's file states it, as in `anisotropy: {xi_0: 4.3, nu: 1.265, csw_spatial: 1.589, csw_temporal: 0.903}`. Choose it with --ensemble."
  beta NUM: beta:values

  # Values with no name, which the word before them may yet own
  NUM: number:values
  VEC3: vector:values
