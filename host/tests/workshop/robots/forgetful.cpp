/* Robots that read what they never set, and expect zero. They leave rubbish behind for each other. */

#include "formula.h"

#define APART __attribute__((noinline))

APART void expect_zeros(const void* memory, size_t size) {
    for (size_t index = 0; index < size; index++) EXPECT(((const volatile char*)memory)[index] == 0);
}

APART void soil(void* memory, size_t size) {
    for (size_t index = 0; index < size; index++) ((volatile char*)memory)[index] = 0x55;
}

APART void soil_stack() {
    char stack[4000];
    soil(stack, sizeof stack);
}

APART void steer(situation& s, con_vec& reply) {
    expect_zeros(&reply, sizeof reply);
    const con_vec sound = follow(s);
    reply.alpha = sound.alpha, reply.vc = sound.vc;
}

APART con_vec in_one_local(situation& s) {
    con_vec reply;
    steer(s, reply);
    return reply;
}

APART con_vec in_two_locals(situation& s) {
    con_vec left, right;
    steer(s, left);
    steer(s, right);
    if (s.vn > 0) return left;
    return right;
}

APART void use_heap() {
    char *block = (char*)malloc(40), *array = new char[40];
    expect_zeros(block, 40 + 64), expect_zeros(array, 40 + 64);
    block = (char*)realloc(block, 900);
    expect_zeros(block, 900);
    soil(block, 900), soil(array, 40);
    free(block), delete[] array;
}

APART void jump_past_a_local(int way) {
    switch (way) {
        char skipped[200];
    default:
        expect_zeros(skipped, sizeof skipped);
    }
}

con_vec Forgetful(situation& s) {
    con_vec reply;
#ifndef AS_OBJECT
    jump_past_a_local(s.my_ID);
    use_heap();
    con_vec other;
    for (int way = 0; way < 4; way++) {
        soil_stack();
        con_vec made = way % 2 ? in_one_local(s) : in_two_locals(s);
        other = made;
        expect_zeros(&other.fuel_amount, sizeof other - 2 * sizeof(double));
        soil(&made, sizeof made);
    }
#endif
    steer(s, reply);
    /* The next call must not find this. */
    reply.repair_amount = 1234;
    soil_stack();
    return reply;
}

class Absent : public Driver {
    con_vec drive(situation& s) { return Forgetful(s); }
};

Driver* getAbsentInstance() { return new Absent; }
