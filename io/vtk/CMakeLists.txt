fdtd_layer(vtk PUBLIC fdtd_run PRIVATE VTK::CommonCore VTK::CommonDataModel VTK::IOXML VTK::IOGeometry fmt::fmt)
