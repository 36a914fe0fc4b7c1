# What is not built: its spellings, written as in words.yaml, and the nearest thing that is.
other boundary conditions: (antiperiodic|anti periodic) (in space|spatial boundary conditions); (open|schrodinger functional|c star|g parity)( boundary| boundaries| boundary conditions| bc|)
  => Space is periodic, and time is as the ensemble says, or has the request language's `Dirichlet boundary in time`.
other kinds of source: (momentum|plane wave|box|corner wall|exponential|derivative|mixed) (source|sink|operator)(s|); (extended|stretched) source(s|)
  => Ask for a point or wall source, with or without Gaussian smearing.
low-mode averaging: low mode averaging; lma; deflation
  => Ask for more sources, such as `16 random sources`.
other quark smearings: jacobi; fuzz(ed|ing|); (rms |smearing |)radius
  => Give the width w and the steps n of (1 + w^2/(4n) Laplacian)^n, such as `Gaussian smearing of width 2 with 20 steps`.
other link smearings: hex; nhyp; fat7; over improved; cooling; cooled; hyp2
  => Ask for APE, stout or HYP links, or for the Wilson flow.
an APE step by the old link's weight: (old|original|central) link (a |the |)weight; weight of the (old|original|central) link; link smear fact
  => In d directions, a weight f on the old link is `alpha` = 2 (d - 1) / (f + 2 (d - 1)).
other flows: zeuthen( flow|); iwasaki( flow|); dbw2
  => Ask for the Wilson or the Symanzik flow.
words for renormalised and improved currents: renormalis(ed|ation|e); ms bar; improved (axial |vector |)current(s|)
  => Ask for the bare matrix element, and give `renormalisation` in the ensemble's file (docs/quantities.md).
stochastic distillation: stochastic laph; slaph
  => The request language has the exact method, as in `two-point of pion; distillation with 16 vectors at t = 0`.
other quark actions: staggered; hisq; asqtad; (mobius |moebius |)domain wall; mobius; dwf; overlap( fermion| quark| action| operator| valence|); twisted mass; nrqcd; mixed action; fermilab; rhq
  => We have Wilson and clover quarks.
QED, background fields and chemical potentials: qed; (background|external|magnetic|electric) field(s|); chemical potential; isospin breaking; polarisabilit(y|ies)
  => We measure in pure QCD, with equal u and d masses.
four-point functions: (four|4) (point|pt); mixing; hadronic tensor; compton; light by light; two current insertions; double insertion
  => Ask for two-point functions, or three-point functions with one current.
words for scattering and hadrons with their own momenta: scattering( length| lengths|); phase shift(s|); l(u|ue)scher; (relative|back to back) (momentum|momenta); irrep(s|)
  => The request language has them, as in `phase shift of pi pi; isospin 2; distillation with 64 vectors`.
names for flavour singlets, which need disconnected diagrams: eta(| meson); eta(| |-)prime; eta'; (flavour |flavor |)singlet; sigma (term|terms|meson); f0; strangeness
  => Ask for the connected part, such as `eta_s`, or write `two-point of ubar g5 u + dbar g5 d; with disconnected diagrams`.
words for gluonic correlators: glueball(s|); gluon propagator; ghost; hybrid(s|); exotic quantum numbers; gravitational; polyakov (loop |)correlator(s|)
  => The request language has their operators, as in `plaquette; spatial planes; on each time slice`.
excited states by name: excited( state| states|); roper; radial excitation(s|); 2s; psi'; n*; n[1535]
  => Ask for a matrix of operators (`GEVP`), or for the `negative parity` projection.
physical units in a request: fm; mev; gev; physical( point|); in the continuum
  => Give lengths and masses in lattice units, and momenta in units of 2 pi / L.
generating configurations: hmc; heat bath; thermalis(e|ation)
  => Name an ensemble whose gauge files exist.
the top quark: top( quark|); toponium; tbar
  => The flavours are u, d, s, c and b.
antibaryons: anti (proton|neutron|nucleon|baryon|lambda)(s|)
  => Ask for the baryon with `negative parity`, which holds the antibaryon moving backwards in time.
free fields and other gauge groups: free (field|theory|quark|quarks|case); (unit|trivial|cold) (gauge|gauge field|config|configuration); su[2]; su[4]; su(2|4)
  => Name an ensemble of SU(3) gauge files.
finite temperature and spatial correlators: screening( mass| masses| correlator|); finite temperature; spectral function(s|)
  => Correlators run along the time direction of the ensemble's lattice.
changing a result before it is stored: fold(ed|ing|); symmetris(e|ed); (real|imaginary) part; re; im; absolute value; normalised
  => The complex correlator is stored as it is; `analyze` folds it and takes the part that the symmetries leave.
single Wick terms: (first|second) (u|d|s|up|down|strange) quark; (direct|exchange|crossed) (diagram|term|contraction)(s|) (only|alone)
  => A correlator is the sum of all its connected terms.
a result for each plane: (for|in) (each|every) plane; (for|in) each of the (six|three|6|3) planes; per plane; plane by plane
  => Ask for one plane in each sentence, as in `2x3 Wilson loop in the xt plane`.
