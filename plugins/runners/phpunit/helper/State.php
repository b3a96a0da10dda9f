<?php

declare(strict_types=1);

namespace Cupel;

use ReflectionClass;
use ReflectionFunction;
use ReflectionFunctionAbstract;
use ReflectionProperty;
use Throwable;
use UnexpectedValueException;

/** What one test could leave behind for another. Whatever can't be looked into counts as changed. */
final class State
{
    public const FRAMEWORK = '/^(PHPUnit|SebastianBergmann)\\\\/i';
    private const TOOLS = '/^(Cupel\\\\|DeepCopy\\\\|Doctrine\\\\Instantiator\\\\|'
        . 'Composer(\\\\Autoload\\\\|AutoloaderInit)|Mock_|MockObject_|TestStub_)/i';
    private const MAX_DEPTH = 24;

    /** @var array<string, true> */
    private static $seen = [];
    /** @var array<string, ReflectionProperty|ReflectionFunctionAbstract> All that is static. */
    private static $holders = [];

    /** @var array<string, mixed> Values without objects are kept as they are, which makes comparing them free. */
    private $plain = [];
    /** @var array<string, mixed> */
    private $copies = [];
    /** @var array<mixed> */
    private $settings;

    public static function take(): ?self
    {
        if (PHP_MAJOR_VERSION < 8) {
            return null;
        }
        $state = new self();
        try {
            foreach (self::variables() as $name => $value) {
                if (self::isPlain($value)) {
                    $state->plain[$name] = $value;
                } else {
                    $state->copies[$name] = self::copy($value);
                }
            }
        } catch (Throwable $error) {
            return null;
        }
        $state->settings = self::settings();
        return $state;
    }

    public function variablesChanged(): bool
    {
        try {
            foreach (self::variables() as $name => $value) {
                if (!$this->isAsBefore($name, $value)) {
                    return true;
                }
            }
        } catch (Throwable $error) {
            return true;
        }
        return false;
    }

    public function settingsChanged(): bool
    {
        return self::settings() !== $this->settings;
    }

    /** @param mixed $value */
    public static function isPlain($value, int $depth = 0): bool
    {
        foreach (is_array($value) ? $value : [] as $element) {
            if ($depth > self::MAX_DEPTH || !self::isPlain($element, $depth + 1)) {
                return false;
            }
        }
        return !is_object($value) && !is_resource($value);
    }

    /** Finds the static properties and variables of the code that was loaded since the last call. */
    private static function scan(): void
    {
        static $scanned = 0;
        $files = count(get_included_files());
        if ($files === $scanned) {
            return;
        }
        $scanned = $files;
        $functions = [];
        foreach (self::unseen(array_merge(get_declared_classes(), get_declared_traits())) as $name) {
            $class = new ReflectionClass($name);
            foreach ($class->isInternal() ? [] : $class->getProperties(ReflectionProperty::IS_STATIC) as $property) {
                if (self::isWatched($property->class)) {
                    // PHP 8.1 made this needless, and 8.5 warns of it.
                    PHP_VERSION_ID < 80100 && $property->setAccessible(true);
                    self::$holders["$name::\$$property->name"] = $property;
                }
            }
            foreach ($class->isInternal() ? [] : $class->getMethods() as $method) {
                if (self::isWatched($method->class)) {
                    $functions["$name::$method->name()"] = $method;
                }
            }
        }
        foreach (self::unseen(get_defined_functions()['user']) as $name) {
            $functions["$name()"] = new ReflectionFunction($name);
        }
        foreach ($functions as $name => $function) {
            if ($function->getStaticVariables() !== []) {
                self::$holders[$name] = $function;
            }
        }
    }

    /**
     * @param list<string> $names
     * @return array<string>
     */
    private static function unseen(array $names): array
    {
        $new = array_diff_key(array_fill_keys($names, true), self::$seen);
        self::$seen += $new;
        return array_filter(array_keys($new), [self::class, 'isWatched']);
    }

    private static function isWatched(string $name): bool
    {
        return !preg_match(self::FRAMEWORK, $name) && !preg_match(self::TOOLS, $name);
    }

    /** @param mixed $value */
    private function isAsBefore(string $name, $value): bool
    {
        if (array_key_exists($name, $this->plain)) {
            return $this->plain[$name] === $value;
        }
        if (array_key_exists($name, $this->copies)) {
            return $this->copies[$name] === self::copy($value);
        }
        // Its code was loaded later.
        $holder = self::$holders[$name];
        if ($holder instanceof ReflectionProperty) {
            return $holder->getDefaultValue() === $value;
        }
        return array_filter($value, static function ($variable): bool {
            return $variable !== null && $variable !== [];
        }) === [];
    }

    /** @return array<string, mixed> */
    private static function variables(): array
    {
        self::scan();
        $variables = ['environment' => [getenv(), getcwd(), $_SERVER, $_ENV, $_REQUEST], 'globals' => []];
        foreach ($GLOBALS as $name => $value) {
            if ($name !== 'GLOBALS') {
                $variables['globals'][$name] = $value;
            }
        }
        foreach (self::$holders as $name => $holder) {
            if ($holder instanceof ReflectionProperty) {
                $variables[$name] = $holder->isInitialized() ? $holder->getValue() : null;
            } else {
                $variables[$name] = self::copy($holder->getStaticVariables());
            }
        }
        return $variables;
    }

    /** @return array<mixed> */
    private static function settings(): array
    {
        return [
            ini_get_all(null, false), array_keys(get_defined_constants(true)['user'] ?? []), stream_get_wrappers(),
            count(spl_autoload_functions() ?: []), date_default_timezone_get(), setlocale(LC_ALL, '0'), mb_internal_encoding(),
        ];
    }

    /**
     * @param mixed $value
     * @param array<int, true> $visited
     * @return mixed
     */
    private static function copy($value, int $depth = 0, array &$visited = [])
    {
        if ($depth > self::MAX_DEPTH || is_resource($value)) {
            throw new UnexpectedValueException();
        }
        if (is_object($value)) {
            $id = spl_object_id($value);
            if (isset($visited[$id]) || preg_match(self::TOOLS, get_class($value))) {
                return $id;
            }
            $visited[$id] = true;
            $value = [$id, self::contents($value)];
        }
        if (!is_array($value)) {
            return $value;
        }
        $copy = [];
        foreach ($value as $key => $element) {
            $copy[$key] = self::copy($element, $depth + 1, $visited);
        }
        return $copy;
    }

    /** @return array<mixed> */
    private static function contents(object $object): array
    {
        if ($object instanceof \Closure) {
            $closure = new ReflectionFunction($object);
            return [$closure->getClosureThis(), $closure->getStaticVariables()];
        }
        $open = $object instanceof \stdClass || $object instanceof \DateTimeInterface || $object instanceof \DateTimeZone;
        for ($class = new ReflectionClass($object); $class && !$open; $class = $class->getParentClass()) {
            if ($class->isInternal()) {
                throw new UnexpectedValueException();
            }
        }
        return (array) $object;
    }
}
