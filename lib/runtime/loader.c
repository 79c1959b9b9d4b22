#include "runtime/loader.h"

#include "base/log.h"
#include "base/status.h"

#include <stdlib.h>

typedef struct {
    signature_name name;
    const kernel_list *specs;
    char *text;
    cache_key key;
} request;

void open_loader(const physical_device *device, cl_context context,
                 const ndcl_open_options *settings, loader *self)
{
    self->driver = (compiler){device, context};
    self->variables = list_compiler_variables(device->quirks, os_environment());
    self->log = settings->log;
    open_store(settings, &self->cache);
}

static cache_key key_for(const loader *self, const request *wanted)
{
    const physical_device *device = self->driver.device;
    return make_key(&(key_parts){
        .signature = wanted->name.text,
        .device = device->info.name,
        .device_version = device->info.version,
        .platform = device->info.platform,
        .platform_version = device->info.platform_version,
        .driver = device->info.driver,
        .options = device->build_options,
        .environment = self->variables.text,
        .text = wanted->text,
    });
}

static double charge(atomic_uint_fast64_t *total_ns, double start)
{
    const double ms = os_now_ms() - start;
    *total_ns += (uint64_t)(ms * 1e6);
    return ms;
}

static bool load_from(loader *self, const char *directory, const request *wanted, executable *built)
{
    const double start = os_now_ms();
    blob file;
    entry stored;
    ndcl_status status = read_entry(directory, &wanted->key, &file, &stored);
    if (!status && !file.data) return false;
    if (!status) status = build_binary(&self->driver, stored.binary, wanted->specs, built);
    free(file.data);

    const double ms = charge(&self->load_ns, start);
    if (status) {
        self->rejected++;
        LOG_INFO(self->log, "%s: rejected %s/%s: %s", wanted->name.text, directory,
                 wanted->key.file_name, ndcl_last_error());
        return false;
    }
    self->loaded++;
    LOG_INFO(self->log, "%s: loaded from %s in %.1f ms", wanted->name.text, directory, ms);
    return true;
}

static ndcl_status compile(loader *self, const request *wanted, executable *built)
{
    const double start = os_now_ms();
    TRY(build_text(&self->driver, wanted->text, wanted->specs, built));

    blob binary;
    if (extract_binary(built, &binary) ||
        write_entry(&self->cache, &wanted->key, binary, (blob){0}))
        LOG_INFO(self->log, "%s: not saved: %s", wanted->name.text, ndcl_last_error());
    free(binary.data);

    const double ms = charge(&self->compile_ns, start);
    self->compiled++;
    LOG_INFO(self->log, "%s: compiled in %.0f ms", wanted->name.text, ms);
    return NDCL_OK;
}

ndcl_status load_program(loader *self, signature id, const kernel_list *specs, executable *built)
{
    request wanted = {.name = name_signature(id), .specs = specs};
    TRY(assemble_program(id, &self->driver.device->traits, &wanted.text));
    wanted.key = key_for(self, &wanted);

    const char *directory = self->cache.directory.text;
    const bool loaded = *directory && load_from(self, directory, &wanted, built);
    const ndcl_status status = loaded ? NDCL_OK : compile(self, &wanted, built);
    free(wanted.text);
    return blame(wanted.name.text, status);
}
