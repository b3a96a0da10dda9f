package missing_test

import (
	"testing"

	"github.com/cupel/cupel/plugins/internal/testkit/ecosystems"
	"github.com/cupel/cupel/plugins/internal/testoutput/missing"
)

func TestName(t *testing.T) {
	t.Parallel()
	for message, want := range map[string]string{
		"ModuleNotFoundError: No module named 'shop.tax'":               "tax",
		"AttributeError: module 'shop' has no attribute 'net'":          "net",
		"assert False\n +  where False = hasattr(shop, 'net')":          "net",
		"TypeError: net() takes 1 positional argument but 2 were given": "",
		"TypeError: (0 , _shop.net) is not a function":                  "net",
		"Error: Cannot find module '../lib/tax-rate.js'":                "tax-rate",
		`Error: Call to undefined method Shop\Cart::net()`:              "net",
		`Error: Class "Shop\Tax" not found`:                             "Tax",
		"./a_test.go:6:5: undefined: shop.Net":                          "Net",
		"java.lang.NoSuchMethodError: 'int shop.Cart.net()'":            "",
		"NoMethodError: undefined method 'net' for an instance":         "net",
	} {
		if name, ok := missing.Name(ecosystems.Languages, message); name != want || !ok {
			t.Errorf("%s: got %q, %v", message, name, ok)
		}
	}
	for _, message := range []string{
		"AttributeError: 'NoneType' object has no attribute 'net'",
		"NoMethodError: undefined method 'net' for nil",
		"TypeError: Cannot read properties of undefined (reading 'net')",
		"assert 1 == 2",
	} {
		if _, ok := missing.Name(ecosystems.Languages, message); ok {
			t.Errorf("%s is no missing name", message)
		}
	}
}
