// Makes the NetCDF file for tools/demo, and checks the result of `transpose reverse=1` on it.
#include <netcdf.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TIMES = 1000, FREQUENCIES = 32768 };

static float power[(size_t)TIMES * FREQUENCIES];

static void must(int status)
{
    if (!status) return;
    fprintf(stderr, "ndcl_sample: %s\n", nc_strerror(status));
    exit(EXIT_FAILURE);
}

// Consecutive floats from 1 upwards: no two are equal, so any misplaced element shows.
static float power_at(size_t time, size_t frequency)
{
    const uint32_t bits = 0x3f800000U + (uint32_t)(time * FREQUENCIES + frequency);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static int make(const char *path)
{
    for (size_t time = 0; time < TIMES; time++)
        for (size_t frequency = 0; frequency < FREQUENCIES; frequency++)
            power[time * FREQUENCIES + frequency] = power_at(time, frequency);

    int file, variable, dimensions[2];
    must(nc_create(path, NC_NETCDF4, &file));
    must(nc_def_dim(file, "time", TIMES, &dimensions[0]));
    must(nc_def_dim(file, "frequency", FREQUENCIES, &dimensions[1]));
    must(nc_def_var(file, "power", NC_FLOAT, 2, dimensions, &variable));
    must(nc_put_var_float(file, variable, power));
    must(nc_close(file));
    return EXIT_SUCCESS;
}

static void read_result(const char *path)
{
    int file, variable, rank, dimensions[2];
    size_t rows, columns;
    must(nc_open(path, NC_NOWRITE, &file));
    must(nc_inq_varid(file, "power", &variable));
    must(nc_inq_varndims(file, variable, &rank));
    must(rank == 2 ? nc_inq_vardimid(file, variable, dimensions) : NC_EBADDIM);
    must(nc_inq_dimlen(file, dimensions[0], &rows));
    must(nc_inq_dimlen(file, dimensions[1], &columns));
    must(rows == FREQUENCIES && columns == TIMES ? NC_NOERR : NC_EDIMSIZE);
    must(nc_get_var_float(file, variable, power));
    must(nc_close(file));
}

static int check(const char *path)
{
    read_result(path);
    for (size_t row = 0; row < FREQUENCIES; row++) {
        for (size_t column = 0; column < TIMES; column++) {
            if (power[row * TIMES + column] == power_at(TIMES - 1 - column, row)) continue;
            fprintf(stderr, "ndcl_sample: element (%zu, %zu) of %s is wrong\n", row, column, path);
            return EXIT_FAILURE;
        }
    }
    return EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    if (argc == 3 && !strcmp(argv[1], "make")) return make(argv[2]);
    if (argc == 3 && !strcmp(argv[1], "check")) return check(argv[2]);
    fputs("usage: ndcl_sample make|check FILE\n", stderr);
    return 2;
}
