<?php

declare(strict_types=1);

namespace Cupel;

use PHPUnit\Framework\TestCase;
use PHPUnit\Framework\TestSuite;
use ReflectionClass;

/** Knows the tests that PHPUnit would run, and prunes its suite to those that cupel asks for. */
final class Selection
{
    /** @var array<string, array<string, mixed>> By ID, as the event log describes them. */
    private $tests = [];
    /** @var array<string, list<int>> The places of each ID. */
    private $places = [];
    /** @var list<array{object, list<TestSuite>}> Each test in order, and the suites above it. */
    private $order = [];
    /** @var array<string, list<string>> The IDs of each method, and of each class. */
    private $members = [];
    /** @var list<int> The places of what PHPUnit 9 puts in for tests that it can't build. */
    private $notices = [];
    /** @var TestSuite */
    private $suite;
    /** @var array<string, mixed> */
    private $settings;

    /** @param array<string, mixed> $settings */
    public function __construct(TestSuite $suite, array $settings)
    {
        [$this->suite, $this->settings] = [$suite, $settings];
        $this->index([$suite]);
    }

    /** Names a test as PHPUnit 10 and later do. */
    public static function key(object $test): string
    {
        if (!$test instanceof TestCase) {
            return method_exists($test, 'getName') ? $test->getName() : $test->sortId();
        }
        $key = get_class($test) . '::' . (self::isOld() ? $test->getName(false) : $test->name());
        return $test->usesDataProvider() ? $key . '#' . $test->dataName() : $key;
    }

    /** @return array<string, mixed>|null */
    public function describe(string $key): ?array
    {
        return $this->tests[$this->id($key)] ?? null;
    }

    /**
     * @param array<string, mixed> $request
     * @return array<string, mixed> The fields of the event log's "suite" event.
     */
    public function apply(array $request): array
    {
        $chosen = [];
        $unmatched = [];
        foreach ($request['tests'] ?: array_keys($this->tests) as $id) {
            // The names of data sets may differ from run to run.
            $found = isset($this->tests[$id]) ? [$id] : $this->members[explode('#', $id)[0]] ?? [];
            if ($found === []) {
                $unmatched[] = $id;
            }
            $this->choose($found, $chosen);
        }
        $chosen = array_diff_key($chosen, array_flip($request['except'] ?? []));

        $places = $this->notices;
        foreach (array_keys($chosen) as $id) {
            array_push($places, ...$this->places[$id]);
        }
        if (count($places) < count($this->order)) {
            sort($places);
            $this->prune($places);
        }
        // PHPUnit frees each test once it has run, and destructors may count on that.
        foreach ($places as $place) {
            unset($this->order[$place]);
        }
        return ['count' => count($chosen), 'unmatched' => $unmatched];
    }

    /**
     * @param list<string> $ids
     * @param array<string, true> $chosen
     */
    private function choose(array $ids, array &$chosen): void
    {
        foreach ($ids as $id) {
            if (!isset($chosen[$id])) {
                $chosen[$id] = true;
                foreach ($this->tests[$id]['requires'] as $target) {
                    $this->choose($this->members[$target] ?? [], $chosen);
                }
            }
        }
    }

    /** @param list<int> $places */
    private function prune(array $places): void
    {
        $suites = [spl_object_id($this->suite) => $this->suite];
        $kept = [];
        foreach ($places as $place) {
            [$child, $above] = $this->order[$place];
            foreach (array_reverse($above) as $suite) {
                $suites[spl_object_id($suite)] = $suite;
                $kept[spl_object_id($suite)][spl_object_id($child)] = $child;
                $child = $suite;
            }
        }
        foreach ($suites as $number => $suite) {
            $suite->setTests(array_values($kept[$number] ?? []));
        }
    }

    /** @param non-empty-list<TestSuite> $above */
    private function index(array $above): void
    {
        foreach ($above[count($above) - 1] as $test) {
            if ($test instanceof TestSuite) {
                $this->index(array_merge($above, [$test]));
                continue;
            }
            $place = array_push($this->order, [$test, $above]) - 1;
            if (strpos(get_class($test), 'PHPUnit\Framework\\') === 0) {
                $this->notices[] = $place;
                continue;
            }
            $about = $this->about($test);
            if ($this->isWanted($test, $about)) {
                $id = $about['id'];
                $this->tests[$id] = $about;
                $this->places[$id][] = $place;
                $this->members[explode('#', $id)[0]][] = $id;
                $this->members[get_class($test) . '::class'][] = $id;
            }
        }
    }

    /** @return array<string, mixed> */
    private function about(object $test): array
    {
        $key = self::key($test);
        $about = ['id' => $this->id($key), 'file' => $key, 'requires' => []];
        if ($test instanceof TestCase) {
            $class = new ReflectionClass($test);
            $about['file'] = $class->getFileName();
            $method = $class->getMethod(self::isOld() ? $test->getName(false) : $test->name());
            if ($method->getFileName() === $about['file']) {
                $about += ['line' => $method->getStartLine(), 'endLine' => $method->getEndLine()];
            }
            foreach (method_exists($test, 'requires') ? $test->requires() : [] as $dependency) {
                $about['requires'][] = $dependency->getTarget();
            }
        }
        return $about;
    }

    /** @param array<string, mixed> $about */
    private function isWanted(object $test, array $about): bool
    {
        $file = strtr($this->id((string) $about['file']), '\\', '/');
        if ($this->settings['file'] !== '' && $this->settings['file'] !== $file) {
            return false;
        }
        if (!$this->settings['mutating']) {
            return true;
        }
        $method = explode('#', $about['id'])[0];
        $short = preg_replace('/^.*\\\\/', '', $method);
        $names = array_merge([$about['id'], $method, $short, $file, get_class($test)], explode('::', $short));
        $groups = $test instanceof TestCase ? (self::isOld() ? $test->getGroups() : $test->groups()) : [];
        return !in_array('mutation_unsafe', $groups, true) && !array_intersect($names, $this->settings['unsafe'] ?? []);
    }

    /** An ID is valid UTF-8, and the same in every copy of the project. */
    private function id(string $key): string
    {
        $id = str_replace($this->settings['root'] . DIRECTORY_SEPARATOR, '', $key);
        return preg_match('//u', $id) ? $id : addcslashes($id, "\x80..\xff");
    }

    private static function isOld(): bool
    {
        return class_exists(Listener::class, false);
    }
}
