fdtd_layer(config PUBLIC fdtd_model PRIVATE fdtd_hdf5 yaml-cpp nlohmann_json::nlohmann_json fmt::fmt)
