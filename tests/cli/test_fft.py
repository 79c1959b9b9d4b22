"""The steps that are Fourier transforms."""

import netCDF4
import numpy as np
import pytest
from arrays import ramp, save_netcdf

A = np.float32(ramp(3, 4, 5) ** 2 % 11)
STEPS = {
    "fft": np.fft.fftn,
    "ifft=-1": np.fft.ifft,
    "rfft=2,1": lambda a: np.fft.rfftn(a, axes=(2, 1)),
    "transpose rfft irfft": lambda a: np.fft.irfftn(np.fft.rfftn(a.T)),
    "rfft=1 slice=:,:2 irfft=1": lambda a: np.fft.irfft(np.fft.rfft(a, axis=1)[:, :2], axis=1),
}


@pytest.mark.parametrize("steps", STEPS)
def test_steps_match_numpy(ndcl, steps):
    found, expected = ndcl.array(A, *steps.split()), STEPS[steps](A)
    assert found.dtype == ("f4" if "irfft" in steps else "c8") and found.shape == expected.shape
    np.testing.assert_allclose(found, expected, atol=1e-4)


def test_a_gap_spoils_only_its_own_line_and_other_axes_keep_their_names(ndcl):
    source = save_netcdf(np.float32([[1, 2, 3, 4], [5, -9, 7, 8]]), "y x", _FillValue=-9)
    ndcl("run", source, "rfft=x", "irfft=1", "-o", "out.nc")
    with netCDF4.Dataset("out.nc") as file:
        assert file["v"].dimensions[0] == "y" and file["v"].dimensions[1] != "x"
        assert file["v"][:].tolist() == [[1, 2, 3, 4], [None] * 4]


@pytest.mark.parametrize(
    ("steps", "words"),
    [
        ("fft rfft", "takes real numbers"),
        ("slice=:0 fft", "axis 0 has length 0"),
        ("slice=...,:1 irfft", "needs at least 2"),
        ("sum fft", "no axis"),
        ("fft -o out.nc", "NetCDF has no c64"),
    ],
)
def test_a_step_that_has_no_meaning_is_refused(ndcl, steps, words):
    np.save("in.npy", A)
    assert words in ndcl.refusal(2, "run", "in.npy", *steps.split())
