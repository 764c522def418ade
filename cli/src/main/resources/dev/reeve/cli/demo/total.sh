# Prints the price of an order in cents. Usage: sh total.sh PRICE QUANTITY PERCENT_OFF
subtotal=$(($1 * $2))
echo $((subtotal - $3))
