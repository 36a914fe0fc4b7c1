# The shipped ensembles. ~/.config/lqcd-master/ensemble_presets.yaml overrides them key by key, and --set overrides both.
version: 1

ensembles:
  # Quenched, and made on first use. Its masses are not tuned to any hadron.
  demo:
    dims: [6, 6, 6, 16]
    beta: 5.7
    csw: 1.160920226
    link_smearing: {kind: stout, steps: 1, rho: 0.125}
    masses: {light: -0.1, strange: 0.0, charm: 0.6, bottom: 1.5}
    gauge_file: demo_{cfg}.lime
    configs: "1:20"

  # The benchmark's one quenched configuration.
  Q4x16:
    dims: [4, 4, 12, 16]
    beta: 5.8
    csw: 1.160920226
    link_smearing: {kind: stout, steps: 1, rho: 0.125}
    masses: {light: -0.12, strange: -0.02, charm: 0.4159, bottom: 1.5}
    gauge_file: benchmark/gauge/Q4x16_{cfg}.lime
    configs: [100]

  # CLQCD's ensembles of 2+1 clover flavours (arXiv:2310.00814, 2408.03548); csw and the blocks are from PyQUDA's
  # benchmark page. What we don't know is left out, and is asked for when a plan needs it. Only C24P29 has valence
  # masses; elsewhere the strange mass is the sea's. Give `gauge_file` its folder, and choose the `configs`.
  # That page's third blocks are left out: PyQUDA once ignored the last block, and now makes a level of each.
  C24P29:
    dims: [24, 24, 24, 72]
    beta: 6.20
    spacing_fm: 0.1053
    csw: 1.160920226
    link_smearing: {kind: stout, steps: 1, rho: 0.125}
    masses: {light: -0.2770, strange: -0.2356, charm: 0.4159, bottom: {mass: 1.5, tuned: false}}
    multigrid: [[6, 6, 6, 3], [4, 4, 4, 6]]
    gauge_file: beta6.20_mu-0.2770_ms-0.2400_L24x72_cfg_{cfg}.lime

  C32P29:
    dims: [32, 32, 32, 64]
    beta: 6.20
    spacing_fm: 0.1053
    csw: 1.160920226
    link_smearing: {kind: stout, steps: 1, rho: 0.125}
    masses: {light: -0.2770, strange: {mass: -0.2400, tuned: false}}
    multigrid: [[4, 4, 4, 4], [2, 2, 2, 2]]
    gauge_file: beta6.20_mu-0.2770_ms-0.2400_L32x64_cfg_{cfg}.lime

  C32P23:
    dims: [32, 32, 32, 64]
    beta: 6.20
    spacing_fm: 0.1053
    link_smearing: {kind: stout, steps: 1, rho: 0.125}
    masses: {light: -0.2790, strange: {mass: -0.2400, tuned: false}}
    gauge_file: beta6.20_mu-0.2790_ms-0.2400_L32x64_cfg_{cfg}.lime

  C48P14:
    dims: [48, 48, 48, 96]
    beta: 6.20
    spacing_fm: 0.1053
    csw: 1.160587196
    link_smearing: {kind: stout, steps: 1, rho: 0.125}
    masses: {light: -0.2825, strange: {mass: -0.2310, tuned: false}}
    multigrid: [[6, 6, 6, 3], [2, 2, 2, 4]]
    gauge_file: beta6.20_mu-0.2825_ms-0.2310_L48x96_cfg_{cfg}.lime

  F32P30:
    dims: [32, 32, 32, 96]
    beta: 6.41
    spacing_fm: 0.0775
    csw: 1.141151096
    link_smearing: {kind: stout, steps: 1, rho: 0.125}
    masses: {light: -0.2295, strange: {mass: -0.2050, tuned: false}}
    multigrid: [[4, 4, 4, 6], [2, 2, 2, 2]]
    gauge_file: beta6.41_mu-0.2295_ms-0.2050_L32x96_cfg_{cfg}.lime

  F48P30:
    dims: [48, 48, 48, 96]
    beta: 6.41
    spacing_fm: 0.0775
    link_smearing: {kind: stout, steps: 1, rho: 0.125}
    masses: {light: -0.2295, strange: {mass: -0.2050, tuned: false}}
    gauge_file: beta6.41_mu-0.2295_ms-0.2050_L48x96_cfg_{cfg}.lime

  H48P32:
    dims: [48, 48, 48, 144]
    beta: 6.72
    spacing_fm: 0.0520
    csw: 1.11927241
    link_smearing: {kind: stout, steps: 1, rho: 0.125}
    masses: {light: -0.1850, strange: {mass: -0.1700, tuned: false}}
    multigrid: [[6, 6, 6, 4], [2, 2, 2, 3]]
    gauge_file: beta6.72_mu-0.1850_ms-0.1700_L48x144_cfg_{cfg}.lime
