# The methods that only the request language can ask for: their spellings, written as in words.yaml, and a line that asks for each.
noise sources: stochastic(ally|); (z2|z3|z4|z[2]|z[4]|u[1]|noise|noisy)( noise| wall|); one end trick; dilut(ion|ed); random wall(s|)
  => two-point of pion; Z4 noise wall at t = 0; 2 hits
quark loops: (fermion|stochastic) loop(s|); (light|strange|charm|up|down|u|d|s|c)( quark|) loop(s|); all to all; volume (source|noise); condensate; hutchinson
  => quark loop of sbar s; Z4 volume noise; diluted in spin, colour; 16 hits
derivative operators: (covariant |)derivative(s|); momentum fraction; <x>; (mellin |)moment(s|); twist (two|2)
  => three-point of pion; current ubar gt Dt u; t_seq 8
the Feynman-Hellmann method: feynman hellman(n|); fh; summed (current |)insertion
  => Feynman-Hellmann of proton; current ubar gz g5 u - dbar gz g5 d; projector P+ i g5 gz
twisted boundary conditions: (partially |)twisted( boundary| boundaries| boundary condition| boundary conditions| bc| bcs|); twist(ing| angle| angles|)
  => two-point of pion; twist (0,0,0.5) on u
the vertices of RI/MOM: ri('|)(/| |)(s|)mom; npr; vertex function(s|); amputated; z(a|s|p); rome southampton
  => vertex of ubar gz g5 d; four-momentum (1,1,1,1.5)
propagators in momentum space: momentum (space |)(quark |)propagator; propagator in momentum space
  => momentum propagator of u; four-momentum (1,1,1,1.5)
gluon operators: gluon(ic|s|); chromo magnetic; energy momentum tensor
  => gluon operator Ftx W Fzx; lines 0, +z, +2z
the topological charge of a time slice: topological charge densit(y|ies); (time |)slice topological charge
  => topological charge; on each time slice; links 4 stout steps, rho 0.1
all-mode averaging: all mode averaging; ama; truncated solver; tsm; sloppy; (low|high) precision solve
  => two-point of proton; 16 random sources; sloppy tolerance 1e-4; 1 exact source
coherent sinks: coherent(ly|)
  => axial charge of proton; t_seq 8; 4 sources evenly spaced in time; coherent sinks
four-quark currents: bag parameter; (four|4) (quark|fermion) (current|insertion)
  => three-point from sbar g5 d to dbar g5 s; current (sbar gt g5 d)(sbar gt g5 d); t_seq 8; wall source; wall sink
walls with momentum: momentum wall; wall momentum source
  => two-point of pion; wall source with quark momentum (0,0,1) and antiquark momentum (0,0,1)
distillation: distill(ation|ed); laph; perambulator(s|); (laplacian |)eigenvector(s|)
  => two-point of pion; distillation with 16 vectors at t = 0
the quark flow: (fermion|fermionic|quark|adjoint) (gradient |)flow; flowed (fermion|quark)(s|); flow(ing|) the (fermion|quark)(s|)
  => three-point of proton; current ubar gt Dt u; t_seq 8; quark flow times 0, 0.2, 0.4 in steps of 0.02
Dirichlet boundaries: dirichlet( boundary| boundaries| boundary conditions| bc|)
  => two-point of pion; source at (0,0,0,4); Dirichlet boundary in time
static quarks: hqet; static (b |bottom |heavy |)quark(s|); static (light|limit); eichten hill
  => two-point of B-; static b quark; static links 1 HYP step, alpha 1, 1, 0.5
