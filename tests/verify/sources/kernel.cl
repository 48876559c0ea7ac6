#pragma OPENCL EXTENSION cl_khr_fp16 : enable

constant float4 weights = (float4)(0.1f, 0.2f, 0.3f, INFINITY);

kernel void blend(global float4 *out, global const half *in, read_only image2d_t image, global atomic_int *count) {
  local float tile[64];
  size_t at = get_global_id(0);
  tile[at % 64] = in[at] * 0.1h;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[at] = weights * tile[63 - at % 64] + read_imagef(image, (int2)(at, 0)).wzyx;
  atomic_fetch_add(count, 1);
}
