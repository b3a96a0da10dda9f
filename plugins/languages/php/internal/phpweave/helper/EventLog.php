<?php

declare(strict_types=1);

namespace Cupel;

/** The file of JSON lines that tells cupel what happened, even if the process then dies. */
final class EventLog
{
    /** @var int */
    public static $steps = 0;
    /** @var int The count of steps at which checkSteps is next called. */
    public static $nextCheck = PHP_INT_MAX;
    /** @var array<int, true> The probes that fired since writeTraced. */
    public static $reached = [];
    /** @var array<int, true> The marks of the function bodies that ran. */
    public static $entered = [];
    /** @var int|false The process that runs the tests. Any other is a test's child. */
    public static $owner = false;
    /** @var array<string, mixed>|null A test whose start is written only if there is more to say of it. */
    public static $pending;

    /** @var array<int, true> */
    private static $sent = [];
    /** @var int */
    private static $stepLimit = PHP_INT_MAX;
    /** @var int */
    private static $depthLimit = 0;

    /** @param array<string, mixed> $fields */
    public static function write(string $event, array $fields = []): void
    {
        if (self::$pending !== null) {
            [$test, self::$pending] = [self::$pending, null];
            self::write('start', ['test' => $test]);
        }
        $line = json_encode(['event' => $event] + $fields, JSON_INVALID_UTF8_SUBSTITUTE) . "\n";
        file_put_contents(__DIR__ . '/events.jsonl', $line, FILE_APPEND);
    }

    /**
     * Writes an event with the steps and probes since the last such event.
     *
     * @param array<string, mixed> $fields
     */
    public static function writeTraced(string $event, array $fields = []): void
    {
        static $counted = 0;
        self::write($event, $fields + ['steps' => self::$steps - $counted, 'probes' => array_keys(self::$reached)]);
        [$counted, self::$reached] = [self::$steps, []];
    }

    public static function reach(int $probe): void
    {
        if (self::$owner === getmypid()) {
            self::$reached[$probe] = true;
        } elseif (!isset(self::$sent[$probe])) {
            if (self::$sent === [] && self::$owner === false) {
                // A file that a new process loads is not read as text.
                register_shutdown_function(static function (): void {
                    self::write('loaded', ['files' => get_included_files()]);
                });
            }
            self::$sent[$probe] = true;
            self::write('child', ['probes' => [$probe]]);
        }
    }

    /** Limits of zero are none. */
    public static function limit(int $steps, int $depth): void
    {
        [self::$stepLimit, self::$depthLimit] = [self::$steps + $steps, $depth];
        self::$nextCheck = $steps ? self::$steps + $depth : PHP_INT_MAX;
    }

    /** No exception is thrown, since the code under test could catch it. */
    public static function checkSteps(): void
    {
        self::$nextCheck = min(self::$stepLimit, self::$steps + self::$depthLimit);
        if (self::$steps > self::$stepLimit || self::isTooDeep()) {
            self::$nextCheck = PHP_INT_MAX;
            self::write('failure', ['type' => 'endless', 'message' => 'still running after ' . self::$steps . ' steps']);
            exit(1);
        }
    }

    private static function isTooDeep(): bool
    {
        // The backtrace must not count against the tests' own memory.
        $limit = (string) ini_set('memory_limit', '-1');
        $depth = count(debug_backtrace(DEBUG_BACKTRACE_IGNORE_ARGS, self::$depthLimit));
        @ini_set('memory_limit', $limit);
        return $depth >= self::$depthLimit;
    }
}
