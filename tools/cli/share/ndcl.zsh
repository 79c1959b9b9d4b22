#compdef ndcl
# Written by tools/manual from `ndcl --help`. Edit that, not this file.
local context state state_descr line
typeset -A opt_args
_arguments \
    '--device=[an index from `ndcl devices`, gpu, cpu, rank, or part of a name]:DEVICE:(gpu cpu rank)' \
    '--cache-dir=[where compiled programs are kept]:DIR:_files -/' \
    --help \
    --version \
    ':command:((run\:"Apply steps to an array from a .npy or NetCDF file" devices\:"List the OpenCL devices" doctor\:"Check the set-up and the kernels, and say how to fix what is wrong" precompile\:"Compile programs into the cache: by default, all of them" cache\:"Show or trim the cache of compiled programs" source\:"Print the OpenCL C text of a program" bench\:"Measure operations as shares of a plain copy'"'"'s speed" tune\:"Find the fastest sizes of kernels on a device, and keep them in the cache"))' \
    '*:: :->rest' && return

case $line[1] in
run)
    _arguments \
        '-o[write a .npy or .nc file in place of printing]:FILE:_files' \
        '--output=[write a .npy or .nc file in place of printing]:FILE:_files' \
        '--stats=[write counts and times as JSON]:FILE:_files' \
        '--raw[read NetCDF values as stored\: no masking or scaling]' \
        '--device=[an index from `ndcl devices`, gpu, cpu, rank, or part of a name]:DEVICE:(gpu cpu rank)' \
        '--cache-dir=[where compiled programs are kept]:DIR:_files -/' \
        '--help[describe the command]' \
        :input:_files \
        '*:operand:{compadd transpose flip reverse argwhere unique sum prod min max mean var std any all count-nonzero argmin argmax nansum nanmin nanmax nanmean nanvar nanstd nanargmin nanargmax median nanmedian fft ifft rfft irfft; compadd -S "" slice= permute= reshape= rot90= roll= take= mask= sort= argsort= top= cast= map= matmul= quantile= nanquantile= histogram= cumsum= cumprod= cummin= cummax= find-first= find-last=}'
    ;;
devices)
    _arguments \
        '--json[print a JSON array]' \
        '--device=[an index from `ndcl devices`, gpu, cpu, rank, or part of a name]:DEVICE:(gpu cpu rank)' \
        '--cache-dir=[where compiled programs are kept]:DIR:_files -/' \
        '--help[describe the command]'
    ;;
doctor)
    _arguments \
        '--device=[an index from `ndcl devices`, gpu, cpu, rank, or part of a name]:DEVICE:(gpu cpu rank)' \
        '--cache-dir=[where compiled programs are kept]:DIR:_files -/' \
        '--help[describe the command]'
    ;;
precompile)
    _arguments \
        '--types=[operations on these types, such as f32,f64]:LIST:_values -s , item bool i8 i16 i32 i64 u8 u16 u32 u64 f16 f32 f64 c64 c128' \
        '--ops=[these families or operators, such as reverse,reduce or sum]:LIST:_values -s , item reverse turn copy cast reduce sum prod min max any all count-nonzero mean var std nansum nanmin nanmax nanmean argmin argmax nanvar nanstd nanargmin nanargmax find scan cumsum cumprod cummin cummax matmul gemm gemv dot map add multiply divide floor_divide remainder fmod power absolute square equal not_equal less less_equal greater greater_equal logical_and logical_or logical_xor logical_not bitwise_and bitwise_or bitwise_xor invert left_shift right_shift minimum maximum fmin fmax clip where isnan isinf isfinite signbit copysign floor ceil trunc rint sqrt cbrt hypot exp exp2 expm1 log log2 log10 log1p sin cos tan arcsin arccos arctan arctan2 sinh cosh tanh arcsinh arccosh arctanh real imag conj angle reciprocal round nextafter logaddexp erf erfc create fill eye integers subtract negative sign positive weighted_sum stacked_sum arange linspace uniform normal average weighted-mean sort argsort sort_by_key permutation mask take_mask put_mask nonzero argwhere index take put sum_at min_at max_at select top_k median quantile count histogram bincount sets unique searchsorted isin arrange stack tile pad tril triu orient_each repeat fft ifft rfft irfft fftshift fftfreq convolve' \
        '--manifest=[what NDCL_RECORD wrote to this file]:FILE:_files' \
        '--jobs=[processes to compile in; by default one a core, up to 16]:N:()' \
        '--check[compile nothing, and fail if any program is missing]' \
        '--device=[an index from `ndcl devices`, gpu, cpu, rank, or part of a name]:DEVICE:(gpu cpu rank)' \
        '--cache-dir=[where compiled programs are kept]:DIR:_files -/' \
        '--help[describe the command]'
    ;;
cache)
    _arguments \
        '--json[list as a JSON array]' \
        '--max=[prune to this size, such as 500M]:SIZE:()' \
        '--device=[an index from `ndcl devices`, gpu, cpu, rank, or part of a name]:DEVICE:(gpu cpu rank)' \
        '--cache-dir=[where compiled programs are kept]:DIR:_files -/' \
        '--help[describe the command]' \
        '*:operand:{compadd path list verify prune clear}'
    ;;
source)
    _arguments \
        '--vendor=[for a GPU that need not be here\: amd, intel or nvidia]:NAME:(amd intel nvidia)' \
        '--no-fp64[for a device without fp64]' \
        '--manifest=[where your own kernels are, as NDCL_RECORD wrote them]:FILE:_files' \
        '--list[print the signatures\: the manifest'"'"'s, or the built-in ones]' \
        '--types=[list the operations on these types, such as f32,f64]:LIST:_values -s , item bool i8 i16 i32 i64 u8 u16 u32 u64 f16 f32 f64 c64 c128' \
        '--ops=[list these families or operators, such as reverse or sum]:LIST:_values -s , item reverse turn copy cast reduce sum prod min max any all count-nonzero mean var std nansum nanmin nanmax nanmean argmin argmax nanvar nanstd nanargmin nanargmax find scan cumsum cumprod cummin cummax matmul gemm gemv dot map add multiply divide floor_divide remainder fmod power absolute square equal not_equal less less_equal greater greater_equal logical_and logical_or logical_xor logical_not bitwise_and bitwise_or bitwise_xor invert left_shift right_shift minimum maximum fmin fmax clip where isnan isinf isfinite signbit copysign floor ceil trunc rint sqrt cbrt hypot exp exp2 expm1 log log2 log10 log1p sin cos tan arcsin arccos arctan arctan2 sinh cosh tanh arcsinh arccosh arctanh real imag conj angle reciprocal round nextafter logaddexp erf erfc create fill eye integers subtract negative sign positive weighted_sum stacked_sum arange linspace uniform normal average weighted-mean sort argsort sort_by_key permutation mask take_mask put_mask nonzero argwhere index take put sum_at min_at max_at select top_k median quantile count histogram bincount sets unique searchsorted isin arrange stack tile pad tril triu orient_each repeat fft ifft rfft irfft fftshift fftfreq convolve' \
        '--device=[an index from `ndcl devices`, gpu, cpu, rank, or part of a name]:DEVICE:(gpu cpu rank)' \
        '--cache-dir=[where compiled programs are kept]:DIR:_files -/' \
        '--help[describe the command]'
    ;;
bench)
    _arguments \
        '--json[print one JSON object a line]' \
        '--report=[also write a web page with the device, its checks and a chart]:FILE:_files' \
        '--transposes=[measure f32 transpositions, one a line, such as 384,64,2144 1,0,2]:FILE:_files' \
        '--device=[an index from `ndcl devices`, gpu, cpu, rank, or part of a name]:DEVICE:(gpu cpu rank)' \
        '--cache-dir=[where compiled programs are kept]:DIR:_files -/' \
        '--help[describe the command]' \
        '*:operand:{compadd reverse permute rot90 turn read sum argmax var nanmean nanvar average find scan map dot search transfer random.permute random.sum random.map random.reduce apply reduce first-call first-matmul first-fft matmul algorithms}'
    ;;
tune)
    _arguments \
        '--ops=[of copy,reverse,reduce,scan,map,sort,matmul,fft; by default all]:LIST:_values -s , item reverse turn copy cast reduce sum prod min max any all count-nonzero mean var std nansum nanmin nanmax nanmean argmin argmax nanvar nanstd nanargmin nanargmax find scan cumsum cumprod cummin cummax matmul gemm gemv dot map add multiply divide floor_divide remainder fmod power absolute square equal not_equal less less_equal greater greater_equal logical_and logical_or logical_xor logical_not bitwise_and bitwise_or bitwise_xor invert left_shift right_shift minimum maximum fmin fmax clip where isnan isinf isfinite signbit copysign floor ceil trunc rint sqrt cbrt hypot exp exp2 expm1 log log2 log10 log1p sin cos tan arcsin arccos arctan arctan2 sinh cosh tanh arcsinh arccosh arctanh real imag conj angle reciprocal round nextafter logaddexp erf erfc create fill eye integers subtract negative sign positive weighted_sum stacked_sum arange linspace uniform normal average weighted-mean sort argsort sort_by_key permutation mask take_mask put_mask nonzero argwhere index take put sum_at min_at max_at select top_k median quantile count histogram bincount sets unique searchsorted isin arrange stack tile pad tril triu orient_each repeat fft ifft rfft irfft fftshift fftfreq convolve' \
        '--types=[in this order; by default f32,u8,f64,f16]:LIST:_values -s , item bool i8 i16 i32 i64 u8 u16 u32 u64 f16 f32 f64 c64 c128' \
        '--minutes=[stop after about this long; by default 5]:N:()' \
        '--device=[an index from `ndcl devices`, gpu, cpu, rank, or part of a name]:DEVICE:(gpu cpu rank)' \
        '--cache-dir=[where compiled programs are kept]:DIR:_files -/' \
        '--help[describe the command]'
    ;;
esac
