#pragma once
// The Khronos C++ bindings, with their calls sent through loader.h. A function missing from the list fails to link.
#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_TARGET_OPENCL_VERSION 300  // For pipes, on the devices that have them.
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS

#include <CL/opencl.h>

#include "render/opencl/loader.h"

#define RAYLUME_LATE(function) raylume::opencl::LateBound<#function, decltype(::function)>::call

#define clBuildProgram RAYLUME_LATE(clBuildProgram)
#define clCreateBuffer RAYLUME_LATE(clCreateBuffer)
#define clCreateCommandQueue RAYLUME_LATE(clCreateCommandQueue)
#define clCreateContext RAYLUME_LATE(clCreateContext)
#define clCreateImage RAYLUME_LATE(clCreateImage)
#define clCreateKernel RAYLUME_LATE(clCreateKernel)
#define clCreatePipe RAYLUME_LATE(clCreatePipe)
#define clCreateProgramWithBinary RAYLUME_LATE(clCreateProgramWithBinary)
#define clCreateProgramWithSource RAYLUME_LATE(clCreateProgramWithSource)
#define clCreateSubDevices RAYLUME_LATE(clCreateSubDevices)
#define clEnqueueBarrierWithWaitList RAYLUME_LATE(clEnqueueBarrierWithWaitList)
#define clEnqueueCopyBuffer RAYLUME_LATE(clEnqueueCopyBuffer)
#define clEnqueueCopyBufferRect RAYLUME_LATE(clEnqueueCopyBufferRect)
#define clEnqueueCopyBufferToImage RAYLUME_LATE(clEnqueueCopyBufferToImage)
#define clEnqueueCopyImage RAYLUME_LATE(clEnqueueCopyImage)
#define clEnqueueFillBuffer RAYLUME_LATE(clEnqueueFillBuffer)
#define clEnqueueMapBuffer RAYLUME_LATE(clEnqueueMapBuffer)
#define clEnqueueMarkerWithWaitList RAYLUME_LATE(clEnqueueMarkerWithWaitList)
#define clEnqueueMigrateMemObjects RAYLUME_LATE(clEnqueueMigrateMemObjects)
#define clEnqueueNDRangeKernel RAYLUME_LATE(clEnqueueNDRangeKernel)
#define clEnqueueReadBuffer RAYLUME_LATE(clEnqueueReadBuffer)
#define clEnqueueReadBufferRect RAYLUME_LATE(clEnqueueReadBufferRect)
#define clEnqueueReadImage RAYLUME_LATE(clEnqueueReadImage)
#define clEnqueueUnmapMemObject RAYLUME_LATE(clEnqueueUnmapMemObject)
#define clEnqueueWriteBuffer RAYLUME_LATE(clEnqueueWriteBuffer)
#define clEnqueueWriteBufferRect RAYLUME_LATE(clEnqueueWriteBufferRect)
#define clEnqueueWriteImage RAYLUME_LATE(clEnqueueWriteImage)
#define clFinish RAYLUME_LATE(clFinish)
#define clFlush RAYLUME_LATE(clFlush)
#define clGetContextInfo RAYLUME_LATE(clGetContextInfo)
#define clGetDeviceIDs RAYLUME_LATE(clGetDeviceIDs)
#define clGetDeviceInfo RAYLUME_LATE(clGetDeviceInfo)
#define clGetEventInfo RAYLUME_LATE(clGetEventInfo)
#define clGetEventProfilingInfo RAYLUME_LATE(clGetEventProfilingInfo)
#define clGetKernelWorkGroupInfo RAYLUME_LATE(clGetKernelWorkGroupInfo)
#define clGetMemObjectInfo RAYLUME_LATE(clGetMemObjectInfo)
#define clGetPlatformIDs RAYLUME_LATE(clGetPlatformIDs)
#define clGetPlatformInfo RAYLUME_LATE(clGetPlatformInfo)
#define clGetProgramBuildInfo RAYLUME_LATE(clGetProgramBuildInfo)
#define clGetProgramInfo RAYLUME_LATE(clGetProgramInfo)
#define clGetSupportedImageFormats RAYLUME_LATE(clGetSupportedImageFormats)
#define clReleaseCommandQueue RAYLUME_LATE(clReleaseCommandQueue)
#define clReleaseContext RAYLUME_LATE(clReleaseContext)
#define clReleaseDevice RAYLUME_LATE(clReleaseDevice)
#define clReleaseEvent RAYLUME_LATE(clReleaseEvent)
#define clReleaseKernel RAYLUME_LATE(clReleaseKernel)
#define clReleaseMemObject RAYLUME_LATE(clReleaseMemObject)
#define clReleaseProgram RAYLUME_LATE(clReleaseProgram)
#define clRetainCommandQueue RAYLUME_LATE(clRetainCommandQueue)
#define clRetainContext RAYLUME_LATE(clRetainContext)
#define clRetainDevice RAYLUME_LATE(clRetainDevice)
#define clRetainEvent RAYLUME_LATE(clRetainEvent)
#define clRetainKernel RAYLUME_LATE(clRetainKernel)
#define clRetainMemObject RAYLUME_LATE(clRetainMemObject)
#define clRetainProgram RAYLUME_LATE(clRetainProgram)
#define clSetKernelArg RAYLUME_LATE(clSetKernelArg)
#define clWaitForEvents RAYLUME_LATE(clWaitForEvents)

#include <CL/opencl.hpp>
