name: tiny
dims: [4, 4, 4, 8]
csw: 1.1
link_smearing: {kind: stout, steps: 1, rho: 0.1}
masses: {light: 0.6, strange: {kappa: 0.1, tolerance: 1e-13}}
gauge_file: tiny_{cfg}.lime
configs: [1]
spacing_fm: 0.1
