#pragma once

namespace fdtd {

inline constexpr double speed_of_light = 299792458.0;            // m/s
inline constexpr double vacuum_permeability = 1.25663706212e-6;  // H/m, CODATA 2018
inline constexpr double vacuum_permittivity = 1 / (vacuum_permeability * speed_of_light * speed_of_light);
inline constexpr double vacuum_impedance = vacuum_permeability * speed_of_light;

}  // namespace fdtd
