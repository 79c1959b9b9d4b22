// ndcl run: rehearse the steps, read what they need, apply them on the device, write the result.
#include "cli/commands.h"
#include "cli/files/writing.h"
#include "cli/run/clashes.h"
#include "cli/run/missing/gaps.h"
#include "cli/run/stats.h"

#include <inttypes.h>
#include <ndcl_math.h>
#include <stdlib.h>

typedef struct {
    command_line line;
    const char *output_name, *stats_name;
    const file_format *output_format; // Null to print the result.

    step *steps;
    int step_count;
    int traced_count; // The steps at the front that `needed` stands for.
    trace needed;
    masking masking;
    bool raw;

    host_buffer buffer;
    ndcl_device *device;
    ndcl_device_info info;
    stats stats;

    input source;
    output result;
    int64_t marked;          // How many of its integers stand for missing values.
    char backup[PATH_BYTES]; // Where the file that it replaces is kept, if it is.
} job;

static run_files files_of(const job *j)
{
    return (run_files){j->line.operands[0], j->steps, j->step_count, j->output_name, j->stats_name};
}

static exit_status parse_job(job *j, int argc, char **argv)
{
    const command_option options[] = {{"output", 'o', .value = &j->output_name},
                                      {"stats", .value = &j->stats_name},
                                      {"raw", .flag = &j->raw},
                                      {0}};
    TRY(parse_command_line(argc, argv, options, &j->line));
    if (!j->line.count) return FAIL(WRONG_CALL, "no input file; see `ndcl run --help`");

    j->step_count = j->line.count - 1;
    j->steps = calloc((size_t)j->line.count, sizeof *j->steps);
    if (!j->steps) return OUT_OF_MEMORY();
    for (int i = 0; i < j->step_count; i++)
        TRY(parse_step(j->line.operands[i + 1], &j->steps[i]));
    while (j->traced_count < j->step_count && j->steps[j->traced_count].is_traceable)
        j->traced_count++;

    if (j->output_name) {
        TRY(choose_output_format(j->output_name, &j->output_format));
        TRY(check_writable(j->output_name));
    }
    TRY(check_clashes(files_of(j)));
    return j->stats_name ? check_writable(j->stats_name) : SUCCEEDED;
}

static exit_status apply_steps(const job *j, int first, int end, workpiece *work)
{
    for (int i = first; i < end && !work->is_unforeseen; i++)
        TRY(apply_step(&j->steps[i], work));
    return SUCCEEDED;
}

// Values that are only moved stay as they are, as far as the output can say what they mean.
static masking choose_masking(const job *j, const trace *whole_run)
{
    if (j->raw) return MASK_NOTHING;
    if (whole_run->values > VALUES_SLICED || j->source.needs_masking) return MASK_ALL;
    return j->output_format == j->source.format ? MASK_NOTHING : MASK_FLOAT_MARKERS;
}

// Finds the part of the file that is needed, and the bytes in the largest array.
static exit_status rehearse(job *j, size_t *largest)
{
    workpiece work = stand_in_workpiece(&j->source);
    TRY(apply_steps(j, 0, j->traced_count, &work));
    j->needed = work.trace;
    work.largest = bytes_of(work.view);
    TRY(apply_steps(j, j->traced_count, j->step_count, &work));
    *largest = work.largest;
    j->masking = choose_masking(j, &work.trace);

    if (work.is_unforeseen || !j->output_format || !j->output_format->check_type) return SUCCEEDED;
    return j->output_format->check_type(j->output_name, (ndcl_type)work.view.type);
}

static exit_status open_device(job *j, size_t largest)
{
    j->info.size = sizeof j->info;
    TRY(checked(ndcl_open(&j->line.open, &j->device)));
    TRY(checked(ndcl_get_device_info(j->device, &j->info)));
    if (largest > j->info.max_allocation)
        return FAIL(FAILED,
                    "%s is too large for %s: it needs an array of %zu bytes, and the limit is "
                    "%" PRIu64 "; a leading slice= reads a part",
                    j->line.operands[0], j->info.name, largest, j->info.max_allocation);
    end_stage(&j->stats, STAGE_OPEN, j->device);
    return SUCCEEDED;
}

static exit_status load(job *j, workpiece *work)
{
    ndcl_array elements;
    findings found = {0};
    bool sorts = false;
    for (int i = 0; i < j->step_count; i++)
        sorts |= j->steps[i].effect == SORTS;
    exit_status status = (sorts ? read_values_and_mask : read_values)(
        &j->source, &j->needed, j->masking, &j->buffer, &elements, &found);
    end_stage(&j->stats, STAGE_READ, j->device);

    work->trace = j->needed;
    if (!status) status = upload_values(work, elements, &found);
    free(found.mask);
    TRY(status);
    TRY(checked(ndcl_wait(work->stream)));
    end_stage(&j->stats, STAGE_UPLOAD, j->device);
    return SUCCEEDED;
}

static exit_status compute(job *j, workpiece *work)
{
    TRY(apply_steps(j, j->traced_count, j->step_count, work));
    // The download would make this copy too, but its time belongs to the kernels.
    if (!is_row_major(work->view)) TRY(copy_workpiece(work, (ndcl_type)work->view.type));
    TRY(checked(ndcl_wait(work->stream)));
    end_stage(&j->stats, STAGE_KERNELS, j->device);
    return SUCCEEDED;
}

static exit_status write_result(job *j)
{
    if (loses_variables(files_of(j), &j->result))
        TRY(name_backup(j->output_name, j->stats_name, j->backup));
    return write_atomically(j->output_format, j->result, *j->backup ? j->backup : NULL);
}

static exit_status deliver(job *j, workpiece *work)
{
    TRY(reserve_host_buffer(&j->buffer, result_bytes(work)));
    j->result = (output){
        .name = j->output_name,
        .array = ndcl_host(j->buffer.data, (ndcl_type)work->view.type, ndcl_shape_of(work->view)),
        .source = &j->source,
        .trace = &work->trace,
        .masking = j->masking,
    };
    TRY(checked(ndcl_download(work->stream, j->result.array, work->view)));
    TRY(mark_result(work, &j->result, &j->marked));
    end_stage(&j->stats, STAGE_DOWNLOAD, j->device);

    TRY(j->output_format ? write_result(j)
                         : checked(ndcl_print(work->stream, stdout, j->result.array)));
    end_stage(&j->stats, STAGE_WRITE, j->device);
    return SUCCEEDED;
}

static void note_masked(int64_t count, const char *reason)
{
    if (count)
        print_error("masked %" PRId64 " value%s %s; --raw reads values as stored", count,
                    count == 1 ? "" : "s", reason);
}

// What the run did that its user may not expect.
static void print_notes(const job *j, const workpiece *work)
{
    fflush(stdout);
    note_masked(work->out_of_range, "outside the valid range");
    note_masked(work->unwritten, "equal to NetCDF's default fill value");
    if (j->marked && j->output_format != &netcdf_format) {
        const bool is_negative = j->result.marker.nearest < 0;
        const uint64_t marker = integer_bits(j->result.marker);
        print_error("%s%" PRIu64 " stands for %" PRId64 " missing value%s", is_negative ? "-" : "",
                    is_negative ? -marker : marker, j->marked, j->marked == 1 ? "" : "s");
    }
    if (*j->backup)
        print_error("%s had variables that the result lacks, so the old file is kept as %s",
                    j->output_name, j->backup);
}

static exit_status run_job(job *j)
{
    size_t largest;
    TRY(open_input(&j->source, j->line.operands[0], j->raw));
    TRY(rehearse(j, &largest));
    end_stage(&j->stats, STAGE_READ, NULL);
    TRY(open_device(j, largest));

    // Closing the device frees the array.
    workpiece work = stand_in_workpiece(&j->source);
    work.stream = ndcl_default_stream(j->device);
    exit_status status = load(j, &work);
    if (!status) status = compute(j, &work);
    if (!status) status = deliver(j, &work);
    free(work.mask);
    free_tables(&work.trace);
    TRY(status);
    print_notes(j, &work);
    return j->stats_name ? write_stats(&j->stats, j->info.name, j->stats_name) : SUCCEEDED;
}

static exit_status run(int argc, char **argv)
{
    job j = {.stats = start_stats()};
    exit_status status = parse_job(&j, argc, argv);
    if (!status) {
        status = run_job(&j);
        close_input(&j.source);
    }
    ndcl_close(j.device);
    free(j.buffer.data);
    free(j.steps);
    return status;
}

const command run_command = {
    .name = "run",
    .synopsis = "INPUT[:VARIABLE] [STEP...] [-o OUTPUT] [--stats FILE] [--raw]",
    .summary = "Apply steps to an array from a .npy or NetCDF file",
    .details =
        "Steps run from left to right. An axis is a number or a dimension's name.\n"
        "  slice=0,:,::-1    a[0, :, ::-1]\n"
        "  permute=2,0,1     a.transpose(2, 0, 1)\n"
        "  transpose         a.T\n"
        "  reshape=4,-1      a.reshape(4, -1)\n"
        "  flip[=AXES]       np.flip, as a view\n"
        "  reverse[=AXES]    np.flip, moving the data in place\n"
        "  rot90=K[,A,B]     np.rot90(a, K, (A, B))\n"
        "  roll=SHIFT,AXIS   np.roll\n"
        "  take=AXIS,FILE    np.take(a, np.load(FILE), AXIS)\n"
        "  mask=FILE         a[np.load(FILE)], for a file of bool\n"
        "  argwhere          np.argwhere\n"
        "  sort=AXIS         np.sort, stable; likewise argsort\n"
        "  top=K,AXIS        the K largest, the largest first\n"
        "  unique            np.unique\n"
        "  cast=f32          a.astype\n"
        "  map=EXPRESSION    an OpenCL C expression in x, such as 'fmax(x, 0) * 2'\n"
        "  matmul=FILE       a @ np.load(FILE)\n"
        "  sum[=AXES]        np.sum; likewise prod min max mean var std any all count-nonzero\n"
        "                    argmin argmax nansum nanmin nanmax nanmean nanvar nanstd\n"
        "                    nanargmin nanargmax\n"
        "  median[=AXES]     np.median; likewise nanmedian\n"
        "  quantile=Q[,AXES] np.quantile, for Q from 0 to 1; likewise nanquantile\n"
        "  histogram=BINS,LOW,HIGH\n"
        "                    np.histogram(a, BINS, (LOW, HIGH))[0]\n"
        "  fft[=AXES]        np.fft.fftn; likewise ifft rfft irfft\n"
        "  cumsum=AXIS       np.cumsum; likewise cumprod cummin cummax\n"
        "  find-first=AXIS,gt,0.5\n"
        "                    the first index where the test (gt ge lt le eq ne) holds, or -1;\n"
        "                    likewise find-last\n"
        "\n"
        "  -o, --output FILE write a .npy or .nc file in place of printing\n"
        "  --stats FILE      write counts and times as JSON\n"
        "  --raw             read NetCDF values as stored: no masking or scaling\n",
    .run = run,
};
