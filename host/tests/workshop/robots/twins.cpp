/* Two robots in the class style, which are built from the source of a third. */

#include "relative.cpp"

class Twin : public Driver {
public:
    Twin::Twin(int number) : id(-1) {
        char rubbish[4];
        my_name_is(rubbish);
        EXPECT(!m_sName && !m_sAuthor && !m_iNoseColor && !m_sName2[0]);
        sprintf(m_sName2, "Twin %d", number);
        m_sName = m_sName2;
        m_sAuthor = "Ren\xe9";
        m_sDescription = "One of two";
        m_sBitmapName2D = "car_red_red";
        m_sModel3D = NULL;
        m_iNoseColor = oRED;
        m_iTailColor = oWHITE;
    }

    ~Twin() { printf("%s is deleted after %d calls\n", m_sName, calls > 100 ? 100 : calls); }

    void init(int given) { id = given; }

    con_vec drive(situation& s) {
        /* `calls` is never set, and there is no dummy call. */
        EXPECT(id == s.my_ID && s.stage == RACING && s.starting == !calls++);
        EXPECT(s.my_ID < MAXCARS && car_count <= MAXCARS);
        for (int i = 0; i < NEARBY_CARS; i++) {
            EXPECT(s.nearby[i].who == 999 || (s.nearby[i].who < MAXCARS && s.nearby[i].who != id));
        }
        con_vec reply = follow(s);
        help(s, reply);
        return reply;
    }

private:
    int id, calls;
};

Driver* getCastorInstance() { return new Twin(1); }
Driver* getPolluxDriverInstance() { return new Twin(2); }
