#include "io/vtk/image.hpp"

#include <cerrno>

#include <vtkDataArray.h>
#include <vtkErrorCode.h>
#include <vtkImageData.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkSmartPointer.h>
#include <vtkXMLImageDataWriter.h>

#include "io/files/disk.hpp"
#include "solver/run/snapshots.hpp"

namespace fdtd {
namespace {

void place(vtkImageData& image, const Grid& grid, const FrameRequest& frame) {
  std::vector<double> origin = frame_origin(grid, frame);
  std::vector<double> spacing = frame_spacing(grid, frame);
  origin.resize(3, 0);
  spacing.resize(3, double{spacing.front()});  // 1 m beside nanometres would upset ParaView's camera
  image.SetDimensions(frame.shape().x, frame.shape().y, frame.shape().z);
  image.SetOrigin(origin.data());
  image.SetSpacing(spacing.data());
}

vtkSmartPointer<vtkDataArray> view_of(const PointArray& array) {
  const auto view = vtk::TakeSmartPointer(
      vtkDataArray::CreateDataArray(array.precision == Precision::float32 ? VTK_FLOAT : VTK_DOUBLE));
  view->SetName(array.name.c_str());
  constexpr int borrowed = 1;
  view->SetVoidArray(const_cast<std::byte*>(array.values.data()), std::ssize(array.values) / bytes_of(array.precision),
                     borrowed);
  return view;
}

void choose_encoding(vtkXMLWriter& writer, const SnapshotSettings& settings) {
  writer.SetDataMode(settings.vtk_inline ? vtkXMLWriter::Binary : vtkXMLWriter::Appended);
  writer.EncodeAppendedDataOff();
  writer.SetHeaderTypeToUInt64();
  writer.SetBlockSize(1 << 20);
  if (settings.compression > 0) {
    writer.SetCompressionLevel(settings.compression);
  } else {
    writer.SetCompressorTypeToNone();
  }
}

int as_errno(unsigned long code) {
  if (code == vtkErrorCode::OutOfDiskSpaceError) return ENOSPC;
  return code > 0 && code < vtkErrorCode::FirstVTKErrorCode ? static_cast<int>(code) : EIO;
}

}  // namespace

void write_image(const std::filesystem::path& file, const Grid& grid, const SnapshotSettings& settings,
                 const std::vector<PointArray>& arrays) {
  vtkObject::GlobalWarningDisplayOff();
  const vtkNew<vtkImageData> image;
  place(*image, grid, node_frame(grid, settings, Component::u));
  std::int64_t bytes = 0;
  for (const PointArray& array : arrays) {
    image->GetPointData()->AddArray(view_of(array));
    bytes += std::ssize(array.values);
  }
  image->GetPointData()->SetActiveScalars(arrays.front().name.c_str());
  require_room(file, 0, settings.vtk_inline ? bytes / 3 * 4 : bytes);

  Draft draft(file);
  const vtkNew<vtkXMLImageDataWriter> writer;
  choose_encoding(*writer, settings);
  writer->SetInputData(image);
  writer->SetFileName(draft.path().c_str());
  const bool written = writer->Write() == 1;  // which it also says of a full disk
  if (!written || writer->GetErrorCode() != vtkErrorCode::NoError)
    fail_to_write(file, as_errno(writer->GetErrorCode()));
  draft.publish();
}

}  // namespace fdtd
