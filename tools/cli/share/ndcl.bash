# shellcheck shell=bash
# Written by tools/manual from `ndcl --help`. Edit that, not this file.

# Offers those of $1 that continue the word, or its last item if it is a list.
_ndcl_offer() {
    mapfile -t COMPREPLY < <(compgen -P "${word%"${word##*,}"}" -W "$1" -- "${word##*,}")
    if [[ ${COMPREPLY[*]} == *= ]]; then compopt -o nospace; fi
}

_ndcl() {
    local word=$2 before=$3 command='' each
    COMPREPLY=()
    for each in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        case $each in run | devices | doctor | precompile | cache | source | bench | tune) command=$each && break ;; esac
    done
    # Within "--types=f32" or "cast=f32", what comes before is "--types" or "cast=".
    if [[ ${COMP_LINE:0:COMP_POINT} =~ \ ((--[^\ =]+)=|([^\ =]+=))[^\ ]*$ ]]; then
        before=${BASH_REMATCH[2]}${BASH_REMATCH[3]}
    fi

    # Where nothing is offered, `-o default` offers files.
    case $command:$before:$word in
    *:-o:*) ;;
    *:--output:*) ;;
    *:--stats:*) ;;
    *:--device:*) _ndcl_offer 'gpu cpu rank' ;;
    *:--cache-dir:*) ;;
    *:--types:*) _ndcl_offer 'bool i8 i16 i32 i64 u8 u16 u32 u64 f16 f32 f64 c64 c128' ;;
    *:--ops:*) _ndcl_offer 'reverse turn copy cast reduce sum prod min max any all count-nonzero mean var std nansum nanmin nanmax nanmean argmin argmax nanvar nanstd nanargmin nanargmax find scan cumsum cumprod cummin cummax matmul gemm gemv dot map add multiply divide floor_divide remainder fmod power absolute square equal not_equal less less_equal greater greater_equal logical_and logical_or logical_xor logical_not bitwise_and bitwise_or bitwise_xor invert left_shift right_shift minimum maximum fmin fmax clip where isnan isinf isfinite signbit copysign floor ceil trunc rint sqrt cbrt hypot exp exp2 expm1 log log2 log10 log1p sin cos tan arcsin arccos arctan arctan2 sinh cosh tanh arcsinh arccosh arctanh real imag conj angle reciprocal round nextafter logaddexp erf erfc create fill eye integers subtract negative sign positive weighted_sum stacked_sum arange linspace uniform normal average weighted-mean sort argsort sort_by_key permutation mask take_mask put_mask nonzero argwhere index take put sum_at min_at max_at select top_k median quantile count histogram bincount sets unique searchsorted isin arrange stack tile pad tril triu orient_each repeat fft ifft rfft irfft fftshift fftfreq convolve' ;;
    *:--manifest:*) ;;
    *:--jobs:*) compopt +o default ;;
    *:--max:*) compopt +o default ;;
    *:--vendor:*) _ndcl_offer 'amd intel nvidia' ;;
    *:--report:*) ;;
    *:--transposes:*) ;;
    *:--minutes:*) compopt +o default ;;
    *:cast=:*) _ndcl_offer 'bool i8 i16 i32 i64 u8 u16 u32 u64 f16 f32 f64 c64 c128' ;;
    *:mask=:*) ;;
    *:matmul=:*) ;;
    *:*=:*) compopt +o default ;;
    :*:-*) _ndcl_offer '--device --cache-dir --help --version' ;;
    :*) _ndcl_offer 'run devices doctor precompile cache source bench tune' ;;
    run:*:-*) _ndcl_offer '-o --output --stats --raw --device --cache-dir --help' ;;
    run:run:*) ;;
    run:*) _ndcl_offer 'slice= permute= transpose reshape= flip reverse rot90= roll= take= mask= argwhere sort= argsort= top= unique cast= map= matmul= sum prod min max mean var std any all count-nonzero argmin argmax nansum nanmin nanmax nanmean nanvar nanstd nanargmin nanargmax median nanmedian quantile= nanquantile= histogram= fft ifft rfft irfft cumsum= cumprod= cummin= cummax= find-first= find-last=' ;;
    devices:*:-*) _ndcl_offer '--json --device --cache-dir --help' ;;
    devices:*) compopt +o default ;;
    doctor:*:-*) _ndcl_offer '--device --cache-dir --help' ;;
    doctor:*) compopt +o default ;;
    precompile:*:-*) _ndcl_offer '--types --ops --manifest --jobs --check --device --cache-dir --help' ;;
    precompile:*) compopt +o default ;;
    cache:*:-*) _ndcl_offer '--json --max --device --cache-dir --help' ;;
    cache:*) _ndcl_offer 'path list verify prune clear' ;;
    source:*:-*) _ndcl_offer '--vendor --no-fp64 --manifest --list --types --ops --device --cache-dir --help' ;;
    source:*) compopt +o default ;;
    bench:*:-*) _ndcl_offer '--json --report --transposes --device --cache-dir --help' ;;
    bench:*) _ndcl_offer 'reverse permute rot90 turn read sum argmax var nanmean nanvar average find scan map dot search transfer random.permute random.sum random.map random.reduce apply reduce first-call first-matmul first-fft matmul algorithms' ;;
    tune:*:-*) _ndcl_offer '--ops --types --minutes --device --cache-dir --help' ;;
    tune:*) compopt +o default ;;
    esac
}

complete -o default -F _ndcl ndcl
