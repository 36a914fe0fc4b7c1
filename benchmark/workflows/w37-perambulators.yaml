name: Q4x16_anisotropic
dims: [4, 4, 12, 16]
t_boundary: antiperiodic
anisotropy: {xi_0: 4.9, nu: 0.867, csw_spatial: 2.326, csw_temporal: 0.855}
link_smearing: {kind: stout, steps: 2, rho: 0.1, directions: spatial}
masses: {light: 0.05}
gauge_file: ../gauge/Q4x16_{cfg}.lime
configs: [100]
