/* A program for Wine that runs Linux's MinGW compiler COMPILER, as gcc.exe or g++.exe. Debian has no
 * MinGW that runs on Windows, and Wine's CreateProcess cannot wait for a program of Linux. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

/* An argument with any path in it as Linux writes it. Z: is Wine's name for the root. */
static char *for_linux(char *argument) {
    char *drive = strstr(argument, "Z:");
    if (drive) memmove(drive, drive + 2, strlen(drive + 2) + 1);
    for (char *letter = argument; (letter = strchr(letter, '\\'));) *letter = '/';
    return argument;
}

int main(int count, char **given) {
    char temporary[MAX_PATH], log[MAX_PATH], folder[MAX_PATH];
    if (!GetTempPathA(MAX_PATH, temporary) || !GetTempFileNameA(temporary, "gcc", 0, log)) return 1;
    GetCurrentDirectoryA(MAX_PATH, folder);
    /* The compiler cannot write to Wine's pipes, so its messages go through a file. */
    char *start[] = {"/bin/sh", "-c", "exec </dev/null >\"$1\" 2>&1; cd \"$2\"; shift 2; exec \"$@\"",
                     "sh", for_linux(strdup(log)), for_linux(folder), COMPILER};
    const int fixed = sizeof start / sizeof *start;
    char **arguments = calloc(fixed + count, sizeof *arguments);
    memcpy(arguments, start, sizeof start);
    for (int index = 1; index < count; index++) arguments[fixed + index - 1] = for_linux(given[index]);

    LONG(WINAPI * spawn)(char **arguments, int wait) =
        (void *)GetProcAddress(GetModuleHandleA("ntdll.dll"), "__wine_unix_spawnvp");
    const int status = spawn(arguments, TRUE);
    FILE *messages = fopen(log, "r");
    for (int letter; (letter = getc(messages)) != EOF;) putchar(letter);
    fclose(messages);
    remove(log);
    return status;
}
