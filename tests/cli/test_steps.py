import numpy as np
import pytest
from arrays import assert_same, ramp

STEPS = {
    "": lambda a: a,
    "slice=0,:,::-1": lambda a: a[0, :, ::-1],
    "slice=-1,-2,-3": lambda a: a[-1, -2, -3],
    "slice=...,1::2": lambda a: a[..., 1::2],
    "slice=-99:99,3:0:-2": lambda a: a[-99:99, 3:0:-2],
    "slice=2:1": lambda a: a[2:1],
    "slice=::9223372036854775807": lambda a: a[:1],
    "slice=::-1,1: slice=1:,::-2": lambda a: a[::-1, 1:][1:, ::-2],
    "permute=2,0,1": lambda a: a.transpose(2, 0, 1),
    "permute=-2,-1,0 slice=1,::2": lambda a: a.transpose(1, 2, 0)[1, ::2],
    "transpose": lambda a: a.T,
    "reshape=4,-1": lambda a: a.reshape(4, -1),
    "transpose reshape=-1": lambda a: a.T.reshape(-1),
    "reshape=6,10 slice=::-2,3 flip": lambda a: a.reshape(6, 10)[::-2, 3][::-1],
    "flip": np.flip,
    "flip=0,-1": lambda a: np.flip(a, (0, -1)),
    "reverse": np.flip,
    "transpose reverse=1,2": lambda a: np.flip(a.T, (1, 2)),
    "reverse=2 slice=1:,::2 reverse=0": lambda a: a[:, :, ::-1][1:, ::2][::-1],
    "rot90=1": np.rot90,
    "rot90=-1,2,0": lambda a: np.rot90(a, -1, (2, 0)),
    "rot90=6,-1,1": lambda a: np.rot90(a, 2, (-1, 1)),
    "reverse=0 rot90=3,1,2": lambda a: np.rot90(a[::-1], 3, (1, 2)),
    "cast=f32": lambda a: a,
    "flip=1 cast=i16": lambda a: a[:, ::-1].astype("i2"),
    "sum": np.sum,
    "sum=0,2": lambda a: a.sum((0, 2)),
    "slice=:0 sum=0": lambda a: a[:0].sum(0),
    "slice=:2 prod=0": lambda a: a[:2].prod(0),
    "min=-1 max=0": lambda a: a.min(-1).max(0),
    "slice=:2,:2 mean=0,1": lambda a: a[:2, :2].mean((0, 1)),
    "slice=:2 var=0": lambda a: a[:2].var(0),
    "all=-1": lambda a: a.all(-1),
    "flip=1 argmax=1": lambda a: a[:, ::-1].argmax(1),
    "transpose flip=0 argmax": lambda a: a.T[::-1].argmax(),
    "cumsum=1": lambda a: a.cumsum(1),
    "transpose flip cumsum=-1": lambda a: np.flip(a.T).cumsum(-1),
    "slice=:0 cumsum=1": lambda a: a[:0].cumsum(1),
    "find-first=2,gt,2.5 slice=0": lambda a: np.int64([3, 0, 0, 0]),
    "find-last=-1,le,6 slice=0": lambda a: np.int64([4, 1, -1, -1]),
}


@pytest.mark.parametrize("steps", STEPS)
def test_steps_match_numpy(ndcl, steps):
    a = ramp(3, 4, 5)
    assert_same(ndcl.array(a, *steps.split()), STEPS[steps](a))


ON_GAPS = {
    "std": np.std,
    "any": np.any,
    "count-nonzero": np.count_nonzero,
    "nansum": np.nansum,
    "nanmin": np.nanmin,
    "nanmax": np.nanmax,
    "nanmean": np.nanmean,
    "nanstd": np.nanstd,
    "argmin": np.argmin,
    "cumprod": np.cumprod,
    "cummin": np.minimum.accumulate,
    "cummax": np.maximum.accumulate,
}


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("name", ON_GAPS)
def test_steps_treat_nan_as_numpy_does(ndcl, name):
    a = np.float32([[1, 5], [np.nan, -2], [3, np.nan], [np.nan, np.nan], [0, 0]])
    found, expected = ndcl.array(a, f"{name}=1"), ON_GAPS[name](a, axis=1)
    assert found.dtype == expected.dtype
    np.testing.assert_allclose(found, expected, rtol=1e-6)


def test_a_threshold_keeps_all_digits_of_a_64_bit_integer(ndcl):
    a = np.int64([2**62, 2**62 + 1])
    assert ndcl.array(a, f"find-first=0,eq,{2**62 + 1}") == 1


@pytest.mark.parametrize(
    ("steps", "cause"),
    [
        ("spin", 'unknown step "spin"'),
        ("slice", "expected slice=INDICES"),
        ("transpose=1", "expected transpose"),
        ("sum=", "expected sum[=AXES]"),
        ("slice=3", "slice=3: "),
        ("slice=0,0,0,0", "too many indices"),
        ("slice=::0", "step"),
        ("slice=1:2:3:4", "neither an index nor"),
        ("slice=0,,1", "neither an index nor"),
        ("slice=...,...", "only one"),
        ("slice=1.5", '"1.5" is not'),
        ("slice=99999999999999999999", "64-bit integer"),
        ("permute=0,1", "permute=0,1: "),
        ("flip=3", "axis 3 is out of range for shape (3, 4, 5)"),
        ("flip=4294967296", "out of range"),
        ("reverse=0,-3", "axis 0 is repeated"),
        ("sum=0 sum=2", "axis 2 is out of range for shape (4, 5)"),
        ("max=time", 'no axis is named "time"'),
        ("reshape=7,-1", "reshape=7,-1: "),
        ("reshape=" + "1," * 16 + "60", "16"),
        ("reshape=" + "1," * 40 + "60", "16"),
        ("rot90=1,0", "expected rot90=K[,A,B]"),
        ("rot90=1,1,-2", "rot90=1,1,-2: "),
        ("slice=0,0 rot90=1", "rot90=1: "),
        ("cast=float", "f32"),
        ("cumsum", "expected cumsum=AXIS"),
        ("cumsum=0,1", "one axis"),
        ("find-first=0,gt", "an axis, a test and a value"),
        ("find-first=3,gt,1", "axis 3 is out of range"),
        ("find-last=0,>,1", 'unknown test ">"'),
        ("find-first=0,gt,1x", '"1x" is not a number'),
        ("find-first=0,gt,", '"" is not a number'),
    ],
)
def test_a_bad_step_is_refused_before_a_device_is_opened(ndcl, steps, cause):
    np.save("in.npy", ramp(3, 4, 5))
    assert cause in ndcl.refusal(2, "run", "in.npy", *steps.split(), "--device", "abacus")


def test_the_maximum_of_nothing_is_an_error(ndcl):
    np.save("in.npy", ramp(0, 2))
    assert "max=0: max has no answer" in ndcl.refusal(1, "run", "in.npy", "max=0")
