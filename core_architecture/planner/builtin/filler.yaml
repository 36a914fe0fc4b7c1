# The words that state nothing, written as in words.yaml. A word belongs here only if no number can depend on it:
# never one of size, order, direction or arithmetic, such as `heavy`, `last`, `backward` or `subtract`.
filler: >-
  a; an; the; i; we; me; us; you; my; mine; our; ours; your; its; it; itself; themselves; myself; their; them; they; this; that; these; those; he; she; his; her; him; who; someone; somebody; which; whose; where;
  whereby; there; here; 's; '; "; (i|we|you|it|that|they)'(d|m|ll|re|ve); let('s|s|); some; something; such; what; whatever; how; when; whether; why; because; since; so; thus; hence; therefore; however; though;
  although; anyway; indeed; can; could; would; will; shall; may; might; am; been; being; was; were; had; having; do; does; did; doing; done; please; pls; plz; kindly; kind; like; love; prefer; want; need; wish;
  require; request; hope; intend; expect; plan; wonder; try; ask; think; thought; believe; suppose; guess; suggest; recommend; insist; say; said; tell; told; mention; interested; interest; care; curious; curiosity;
  help; helpful; useful; able; possible; if (possible|you can|you could|you please|you would|you don't mind|you have time|that's ok); when you (get a chance|have time|have a moment); wonder(ing|ed|) if;
  (great|nice|grateful|good|helpful|wonderful|appreciate it) if; mind; appreciate; grateful; glad; happy; sorry; apologies; excuse; bother; trouble; favo(u|)r; oh; ah; um; hmm; well; sure; great; good; nice; fine; ok;
  okay; alright; yes; yeah; enough; sufficient; suffice; adequate; acceptable; perfect; excellent; wonderful; lovely; correct; proper; important; urgent; very; very much; quite; pretty; perfectly; entirely; totally;
  absolutely; definitely; certainly; obviously; of course; naturally; ideally; preferably; hopefully; properly; correctly; actually; really; basically; essentially; merely; just; simply; exactly; precisely;
  explicit(ly|); specific(ally|); in particular; directly; carefully; already; still; always; usually; normally; now; right (now|away); today; tonight; tomorrow; yesterday; overnight;
  (this|next|last) (week|month|morning|afternoon|time); soon; asap; for the moment; straight away; deadline; meeting; next; finally; lastly; firstly; secondly; afterwards; subsequently; eventually; ultimately;
  meanwhile; (to|for a) (start|begin)( with|); first of all; in order; need be; by the way; btw; fyi; namely; i.e.; ie; viz.; meaning; mean(s|t); that is; in other words; let me know; make sure; ensure; remember;
  nothing (fancy|special|else|more|exotic); no (frills|rush|hurry|tricks); that's (it|all); all (i|we) (need|want); (i|we) mean; as (usual|always|expected|follows|written|below|is|it is); according; accordingly;
  regarding; concerning; in (terms|the sense) of; by means of; thanks to; for the sake; get; got; give; gave; given; gimme; go; goes; going; went; ahead; proceed; come; make; made; build; built; construct; form;
  compute; recompute; calculate; calc; measure; evaluate; generate; produce; determine; prepare; define; describe; provide; supply; deliver; save; store; dump; export; place; locate; situate; lay; laid; drop in; plant;
  write; wrote; written; specify; state; interpolate; mediate; induce; drive; driven; perform; execute; conduct; obtain; return; show; shown; display; present; check; test; look; employ; utilise; consider; follow;
  consist; comprise; compose; contain; involve; feature; contract; report; print; record; output; work; represent; yield; remain; stay; attach; extend; stretch; reach; achieve; attain; span; submit; launch; queue;
  select; pick; adopt; treat; handle; assume; impose; enforce; connect(s|ing|); join; link(ed|ing); bridge; tie; (connected|tied) (by|with|via|through|to); sandwich; act; run; ran; find; found; verify; validate;
  confirm; demonstrate; study; investigate; examine; explore; inspect; monitor; track; see; know; known; learn; understand; send; hand; grab; fetch; collect; gather; assemble; arrange; organise; label;
  (work|crank|figure|carry|write|print|spit) out; (set|whip|fire|cook|code) up; kick off; set; take; taken; took; put; sit; lie; lying; live; reside; start; begin; originate; emanate; apply; choose; chosen; chose;
  choice; carry; name; call; denote; refer; stand; serve; tabulate; list; table; scan; range; vary; cover; (sweep|loop|iterate) over; travel; propagate; pointing; oriented; aligned; directed; allow; permit; enable;
  accept; suit; feed; finish; complete; continue; debug; implement; simulate; hear; become; turn on; switch on; push; focus; deal; undergo; receive; count the; computation; calculation; measurement; evaluation;
  determination; contraction; simulation; production; construction; definition; convention; notation; observable; expression; formula; quantity; number; answer; job; task; script; code; program; software; workflow;
  pipeline; file; hdf5; pyquda; quda; gpu; cluster; goal; aim; purpose; idea; reason; question; problem; thing; stuff; item; object; project is; (my|our|this|a) project; research; paper; article; thesis; phd; talk;
  poster; proposal; draft; lecture; course; class; homework; tutorial; school; figure; literature; publication; (advis|supervis)(o|e)r; professor; boss; postdoc; student; colleague; collaborator; collaboration; friend;
  group; team; referee; beginner; (sanity|cross|consistency|smoke) check; smoke test; benchmark; warm up; baseline; reference; comparison; compare; against; agree; match; chroma; milc; hadspec; style; reproduce;
  example; exercise; input; ingredient; building block; later on; old code; new; own; purposes; standard; usual; ordinary; simple; simplest; basic; conventional; customary; traditional; default; canonical; regular;
  normal; typical; familiar; textbook; vanilla; plain old; good old; classic; generic; well known; famous; so called; quick(ly|); easy; cheap; straightforward; routine; elementary; small; little; full; whole; entire;
  total; overall; main; actual; particular; single hadron; pure; candidate; radiative; elastic; lattice qcd; lqcd; qcd; physics; euclidean; ground state; lowest lying; lightest; lowest; hadron(ic|); particle; species;
  channel; sector; function; result; data; signal; diagram; graph; topologies; part; piece; contribution; term; wick; parameter; param; option; setup; kinematics; detail; type; sort; flavo(u|)r structure; version;
  variant; method; technique; approach; scheme; procedure; algorithm; recipe; prescription; way; manner; fashion; respect; case; process; reaction; amplitude for; combination; field; quantum numbers;
  (quark|flavour|flavor) content; heavy light; heavy (hadron|flavour|flavor); index; indices; entry; entries; element; shape; geometry; profile; kernel; colo(u|)r singlet; expectation value; vev; density; densities;
  made (up |)of; anywhere; alike; dependence; valence; bare; unrenormalised; gauge (invariant|covariant|invariance|inv); covariant(ly|); isospin (limit|symmetric|symmetry);
  degenerate (light quarks|u and d|u and d quarks|up and down quarks); (in |)lattice (unit|spacing)(s|); spacings; (in |)(lattice |)momentum units; unit; integer; 2(*| |)pi/ls; inclusive; corresponding; associated;
  relevant; appropriate; suitable; necessary; accompanying; desired; above mentioned; (all|every|each|per) (the |available |)(gauge |)(config|configuration|cfg);
  (this|that|my|our|the|the current|the default|the given|the provided|the supplied) (gauge |)(ensemble|lattice|configuration|config)(s|); ensemble average(d|);
  (average|averaged) over (the |all |)(gauge |)(config|configuration|cfg|ensemble); value(s|) of; p(f|'|sink|snk)-p(i|source|src|)=; =p(f|'|sink|snk)-p(i|source|src|);
  (fixed sink|sequential source|sequential propagator) (method|technique|approach|trick); sequential (propagator|solve|inversion); sequential; through the sink; fourier transform(ed|); sequential source;
  or anything( else| fancy| like that|); rk3; (third order |)runge kutta( integrator|); (wrap around|wraps around|wrapping around|cross|crosses|crossing|across) the (time |temporal |antiperiodic |)boundary;
  degrand rossi( basis|); subject; re:; fwd:; note; todo; nb; ps:; anyone; anybody; everyone; everybody; anything; yourself; yours; theirs; whom; whichever; wherever; whenever; wherein; therein; thereof; thereby;
  herein; hereby; yet; ever; else; (he|she|there|what|who|here)'(s|d|ll); ive; cannot wait; gonna; wanna; gotta; folks; guys; people; person; mate; buddy; yep; yup; cool; awesome; brilliant; fantastic; super; handy;
  generally; commonly; typically; conventionally; customarily; traditionally; normally speaking; clearly; evidently; presumably; probably; possibly; maybe; perhaps; honestly; frankly; personally; literally; strictly;
  truly; fully; completely; wholly; simultaneously; automatically; manually; numerically; immediately; initially; currently; presently; previously; recently; originally; lately; especially; particularly; mainly;
  primarily; chiefly; notably; importantly; crucially; concretely; technically; formally; schematically; effectively; practically; physically; accurately; cleanly; neatly; nicely; safely; reliably; consistently;
  appropriately; suitably; conveniently; efficiently; easily; promptly; urgently; briefly; implicitly; unfortunately; luckily; moreover; furthermore; nevertheless; nonetheless; consequently; altogether;
  together; anyhow; regardless; that said; in (fact|short|brief|detail|full|total|practice|principle|general|question|turn|parallel); to be (clear|precise|specific|explicit|safe|sure|concrete);
  for (clarity|completeness|definiteness|simplicity|reference|the record|now|starters|the time being|convenience); more (precisely|specifically|exactly|explicitly|concretely);
  at (your|some) (convenience|point|stage|leisure); at (the|this) (moment|stage|point); in (one|a single|the same) (go|run|job|pass|plan|script); at (once|the same time); in the end; up front; beforehand; in advance;
  morning; afternoon; evening; lunch; coffee; ago; holiday; conference; workshop; seminar; (first|next|initial|preliminary) (step|look|test|check|try|attempt|pass|run|thing|things first); starting point; step by step;
  first (off|up|time); (one|1) more (thing|request|job); quick (one|question); (an|another) easy one;
  no (big deal|problem|worries|surprises|extras|bells and whistles|need to hurry|analysis|fits|fitting|plots|more than that); nothing (more than that|complicated|unusual|clever|further|extra|beyond that);
  don't (worry|hurry|rush); not (urgent|picky|fussy); (that|this|it) (will|would|should) (do|be all|be it); that is all; (and|but|with) (that's|that is) (it|all); (everything|all) else( default| standard| as usual|);
  (all|the) (other|remaining) (settings|parameters|options|choices); otherwise (default|standard|as usual); (default|standard|usual) otherwise; (up to|as) you( like| wish| see fit| prefer|); your (call|choice);
  if (needed|necessary|required|any|that helps|it helps|that is ok|it's not too much trouble); as (needed|required|appropriate|such|stated|given|shown|defined); accomplish; acquire; address; advise; announce; appear;
  arise; assess; assign; assist; attempt; belong; bring; brought; calibrate; capture; characterise; cite; clarify; comment; communicate; concern; conclude; configure; constitute; convince; correspond; crunch; decide;
  declare; dedicate; deduce; demand; deploy; derive; design; designate; desire; develop; diagnose; discover; discuss; document; emit; encode; encounter; enjoy; enter; establish; exhibit; exist; explain; exploit;
  express; feel; felt; fill; fire off; formulate; furnish; gain; guarantee; happen; host; identify; illustrate; imagine; indicate; infer; inform; initialise; initiate; install; instruct; interpret; introduce; invoke;
  issue; knock (up|out); leverage; maintain; manage; mark; notice; observe; occur; offer; park; parse; pin; plug; pop; pose; post; practise; preserve; promise; propose; prove; publish; pull; put together; quantify;
  quote; read off; realise; recall; recognise; recover; redo; regard; register; rely; remind; render; reply; rerun; respond; restore; retrieve; reveal; review; satisfy; schedule; seek; seem; seen; sent; settle;
  setting; ship; sound; speak; spend; stick; sum(marise|mary); support; survey; teach; tackle; throw; trust; turn out; undertake; upload; view; visualise; wait; watch; welcome; anchor; adhere; abbreviate; churn out;
  bang out; grind out; hook up; wire up; spell out; close the (trace|loop); (tie|tied|glue|glued|stitch|stitched|sew|sewn|combine|combined) (together|the propagators); evolv(e|ing); evolution; emerge; end up; lead to;
  comes (from|with); sitting; stood; wrap up; abstract; account; advice; agenda; allocation; appendix; argument; array; aspect; assignment; assumption; attention; audience; author; availability; batch; behavio(u|)r;
  book; campaign; chapter; collection; command; computer; computing; concept; conclusion; content; context; core; cpu; curve; dataset; data set; demonstration; department; description; directory; discussion; disk;
  dissertation; documentation; effort; email; equation; eq; essence; experiment(al|); expert; explanation; fact; folder; format; formalism; framework; functionality; guide; h5; history; implementation; information;
  info; installation; institute; instruction; intention; introduction; investigation; journal; lab; laptop; lesson; library; machine; machinery; manuscript; material; matter; memo; message; motivation; newbie;
  newcomer; node; notebook; npy; numerics; numpy; objective; outcome; overview; package; page; pdg; phenomenology; physicist; picture; practice; preparation; presentation; principle; priority; proceedings; progress;
  property; prototype; python; recap; reminder; repository; requirement; researcher; resource; role; run through; sanity; section; sense; session; situation; slide; slurm; spec; specification; statement; statistics;
  statistical; status; story; strategy; structure; subtlety; suggestion; suite; target; template; text; theory; ticket; tool; topic; treatment; trial; understanding; university; usage; user; validation; verification;
  wishlist; word; workstation; writeup; grad; graduate; undergrad(uate|); qdp; qlua; cls; etmc; lamet; slac; cern; jlab; lhcb; belle; besiii; ckm; v(cb|ub|cs|cd|us); standard model;
  (long|large|late) (time|times|t|distance)( behaviour| behavior| limit| decay|); exponential (decay|fall off|falloff); (time|euclidean time) evolution; confine(d|ment); deconfine(d|ment); order parameter; area law;
  signal to noise( ratio|); (statistical|gauge) noise; ground state (overlap|dominance); overlap (with|onto) the ground state;
  (reduce|suppress|reducing|suppressing|control|controlling) (the |)excited state(s|)( contamination| effects| contributions|); (better|more|improved|higher|good|decent|extra) (statistics|signal|overlap);
  (gamma5|g5|gamma 5) hermiticity; (hermitian |)conjugate (at|for|as) the source; charge conjugation( matrix|); levi civita( tensor| symbol|); epsilon tensor; drawn; draw; (combined|coupled|arranged) as; fall(s|) off;
  falloff; die(s|) off; behave; look(s|) like; (decay|decays) (in|with) time; independent(ly|); (gauge |)covariant (spatial |3d |)laplacian; (spatial |3d |)laplacian; catalog(ue|); algebra; engine; json; csv; struck;
  implicit; implied; invariant; path ordered; value; quality; fictitious; unphysical; rare; fcnc; leptonic; workload; bali; relation; fl(y|ies|ying) (off|away); feel free; su[3] (breaking|symmetry);
  (real and imaginary|re and im) part(s|); (before|after) (launching|starting|running|going into) (the |my |our |)production; (default|standard|usual) (source|position|location|source position);
  (gamma5|g5|gamma 5) hermiticity for the antiquark; maximal isospin; quenched (ensemble|configuration|config|lattice|gauge field|approximation); isolate; gauge (covariantly|invariantly);
  (instead of|rather than|in place of|and not|not) the (usual|standard|default|ordinary) (projector|operator|one|interpolator|choice); map( out|); scatter(ed|) (over|across|around) the (lattice|volume);
  tile( the lattice|); how (big|large|small|much|well); rows and columns; unless you (object|disagree|mind); (beyond|past|over|through) the (time |temporal |antiperiodic |)boundary; (summation|plateau) method;
  charge (state|eigenstate|partner|assignment|channel); yang mills; bit; collins soper( kernel|); ioffe time; chiral (extrapolation|limit|fit|perturbation theory|symmetry); gmor; out of the box;
  (no|without) (any |)(further|special|extra|other|additional) (options|settings|ado|factors|requirements|tricks|conditions); at your earliest convenience; much (appreciated|obliged);
  (as a function of|versus|vs) (the |)(source sink |)(time|temporal) separation; un(folded|normalised);
  (no|not|without|without any) (folding|folded|normalisation|normalised|time averaging|symmetrising|symmetrisation|renormalisation|renormalised|renormalising); m(u|up)=m(d|down); multigrid; (momentum |)quanta;
  fundamental representation; (no|without) (inversions|solves|propagators|quarks); (extended|generalised) propagator; sequential [generalised] propagator; (wrap|wraps|wrapping) (around|round)( the lattice|);
  straight from the (configuration|config|ensemble|file); quantised; quantisation axis; bug; claim; phenomenologist; theorist; experimentalist; (lattice|qcd) (person|expert|people|novice);
  not (a|an) (lattice |)(person|expert); accompany; constituent; composite; depend(ent|); ground; old; possess; propagation; virtual; spinor; shar(e|es|ing); one into the other;
  (tie|look|pick|write|draw|call|come|follow|start|queue|build|dig|speed|pull|bring) up; ends up; final (result|plot|number|figure); (look|looking|going|straight) forward; source code;
  (write|note|jot) (it |them |this |)down; high statistics; the bottom line; once more; equivalently; plainly; straightforwardly; unadorned; bare bones; orthodox; tying; flanked; regression (test|check); entity;
  spelled; implying; colo(u|)rless; participating; seated; sought; enclosing; active; (in |)increasing( order|); (both |)(end points|limits) included; cpu engine; rehearsal;
  free (dirac|spin|spinor) (index|indices)( are|) contracted; planar; (no|without) (any |a |the |)(normalisation|normalising|overall) (factor|constant); tune; tuning; better; flavo(u|)r conserving;
  heavy ion( collision|); needful; reproducib(le|ly|ility); deterministic(ally|); clover (leaf|definition|discretisation); in between; (make|keep|makes|keeps|making) it gauge invariant; accepted; applicable; available;
  bog standard; boring; bread and butter; brief; built in; clean; clear; concrete; consistent; convenient; decent; definite; essential; established; exact; existing; expected; favo(u|)rite; final answer; fresh;
  friendly; garden variety; general; honest; humble; ideal; interesting; legitimate; lone; natural; neat; nominal; numerical; obvious; official; old fashioned; physically relevant; popular; practical; precise;
  preferred; preliminary; primary; ready; reasonable; resulting; respective; run of the mill; sensible; sole; stock; strict; sane; tidy; trusty; underlying; unique; valid; very same; workhorse; worth;
  (flavo(u|)r |)non singlet; non strange; (hidden|open) (charm|bottom|beauty|flavour|flavor); (singly|doubly|triply) (heavy|strange); heavy heavy; (pseudo |)goldstone( boson|); s wave; boson; bound state; resonance;
  multiplet; quarkonium; light hadron; colo(u|)r( indices| index| trace| traced|); (spin|dirac) (and |)colo(u|)r( indices| components| trace|); colo(u|)r (and |)(spin|dirac)( indices| components| trace|);
  (dirac|spinor) (index|indices); (forward|forwards) (propagating|going|in time); forward propagator; fourier; phase factor; both wick (terms|contractions); (direct and exchange|exchange and direct);
  (default|standard|usual|ensemble's|ensemble|preset) (quark mass|quark masses|masses|solver|tolerance|boundary conditions|action|kappa|kappas);
  (quark mass|quark masses|masses|boundary conditions|action) (as in|from|of|as set in|as given by|as given in) the ensemble; periodic (in space|spatially|spatial boundary conditions); spatially periodic;
  (modulo|mod) (lt|nt|the time extent|the temporal extent); double precision; (the |)(same |)(ensemble|lattice) (at hand|in use|as before); mixed; any; whatsoever; of any kind; either; once; spectator; heavy quark physics;
  (mon|tues|wednes|thurs|fri|satur|sun)day; weekend; integrat(e|ion|or); (quark |)flavo(u|)r

# Words that only join others. A phrase may have any of them between its words.
glue: >-
  as; at; on; onto; upon; of; for; from; to; in; into; inside; within; by; with; w/; via; over; along; across; through; between; us(e|es|ed|ing); after; (before|prior to) (measuring|computing|calculating|inverting|solving|contracting|that|the measurement|the inversion|the inversions);
  only; solely; purely; alone; equal(s|); =; ==; :=; :; @; under; per; first; around; about; toward(s|); keep(s|ing|); kept; retain; restrict; leav(e|ing); fixed; held; hold;
  parallel; based; coupl(e|es|ed|ing) to; further along; than; among; amongst

# Glue too, but it shows that a sentence says more of something named before.
copula: is; are; be; has; have; should; must; carries; carrying; bearing; (need|needs|has|have|ought) to

# These only end a sentence.
stop: dear; hi( all| there| team|); hello( all|); hey( there|); good (morning|afternoon|evening); (many |)thanks( a lot| in advance|); thank you( very much|); thx; cheers; (best |kind |)regards
