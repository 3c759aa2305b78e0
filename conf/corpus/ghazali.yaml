# @package _global_
# The collection behind Table 5 of Avros et al.: the Ihya in 41 parts against nine pseudo-Ghazali works.
defaults:
  - override /language: arabic

corpus:
  kind: verification
  name: ghazali
  author: al-Ghazali
  credits:
    - "Texts as collected in github.com/RonRaifer/BERT-Ghazali (no licence stated)."
  documents:
    - {role: author, work: Ihya, title: "Ihya, Preface", path: "github:RonRaifer/BERT-Ghazali/Data/Original/ts1/j1-k0.txt"}
    - {role: author, work: Ihya, title: "Ihya 1, Knowledge", path: "github:RonRaifer/BERT-Ghazali/Data/Original/ts1/j1-k01.txt"}
    - {role: author, work: Ihya, title: "Ihya 2, Articles of Faith", path: "github:RonRaifer/BERT-Ghazali/Data/Original/ts1/j1-k02.txt"}
    - {role: author, work: Ihya, title: "Ihya 3, Purity", path: "github:RonRaifer/BERT-Ghazali/Data/Original/ts1/j1-k03.txt"}
    - {role: author, work: Ihya, title: "Ihya 4, Prayer", path: "github:RonRaifer/BERT-Ghazali/Data/Original/ts1/j1-k04.txt"}
    - {role: author, work: Ihya, title: "Ihya 5, Almsgiving", path: "github:RonRaifer/BERT-Ghazali/Data/Original/ts1/j1-k05.txt"}
    - {role: author, work: Ihya, title: "Ihya 6, Fasting", path: "github:RonRaifer/BERT-Ghazali/Data/Original/ts1/j1-k06.txt"}
    - {role: author, work: Ihya, title: "Ihya 7, Pilgrimage", path: "github:RonRaifer/BERT-Ghazali/Data/Original/ts1/j1-k07.txt"}
    - {role: author, work: Ihya, title: "Ihya 8, Reciting the Qur'an", path: "github:RonRaifer/BERT-Ghazali/Data/Original/ts1/j1-k08.txt"}
    - {role: author, work: Ihya, title: "Ihya 9, Invocations", path: "github:RonRaifer/BERT-Ghazali/Data/Original/ts1/j1-k09.txt"}
    - {role: author, work: Ihya, title: "Ihya 10, Litanies", path: "github:RonRaifer/BERT-Ghazali/Data/Original/ts1/j1-k10.txt"}
    - {role: author, work: Ihya, title: "Ihya 11, Eating", path: "github:RonRaifer/BERT-Ghazali/Data/Original/ts1/j2-k01.txt"}
    - {role: author, work: Ihya, title: "Ihya 12, Marriage", path: "github:RonRaifer/BERT-Ghazali/Data/Original/ts1/j2-k02.txt"}
    - {role: author, work: Ihya, title: "Ihya 13, Earning", path: "github:RonRaifer/BERT-Ghazali/Data/Original/ts1/j2-k03.txt"}
    - {role: author, work: Ihya, title: "Ihya 14, Lawful and Unlawful", path: "github:RonRaifer/BERT-Ghazali/Data/Original/ts1/j2-k04.txt"}
    - {role: author, work: Ihya, title: "Ihya 15, Companionship", path: "github:RonRaifer/BERT-Ghazali/Data/Original/ts1/j2-k05.txt"}
    - {role: author, work: Ihya, title: "Ihya 16, Seclusion", path: "github:RonRaifer/BERT-Ghazali/Data/Original/ts1/j2-k06.txt"}
    - {role: author, work: Ihya, title: "Ihya 17, Travel", path: "github:RonRaifer/BERT-Ghazali/Data/Original/ts1/j2-k07.txt"}
    - {role: author, work: Ihya, title: "Ihya 18, Music and Ecstasy", path: "github:RonRaifer/BERT-Ghazali/Data/Original/ts1/j2-k08.txt"}
    - {role: author, work: Ihya, title: "Ihya 19, Commanding Right", path: "github:RonRaifer/BERT-Ghazali/Data/Original/ts1/j2-k09.txt"}
    - {role: author, work: Ihya, title: "Ihya 20, Prophetic Conduct", path: "github:RonRaifer/BERT-Ghazali/Data/Original/ts1/j2-k10.txt"}
    - {role: author, work: Ihya, title: "Ihya 21, Marvels of the Heart", path: "github:RonRaifer/BERT-Ghazali/Data/Original/ts1/j3-k01.txt"}
    - {role: author, work: Ihya, title: "Ihya 22, Disciplining the Soul", path: "github:RonRaifer/BERT-Ghazali/Data/Original/ts1/j3-k02.txt"}
    - {role: author, work: Ihya, title: "Ihya 23, The Two Desires", path: "github:RonRaifer/BERT-Ghazali/Data/Original/ts1/j3-k03.txt"}
    - {role: author, work: Ihya, title: "Ihya 24, Evils of the Tongue", path: "github:RonRaifer/BERT-Ghazali/Data/Original/ts1/j3-k04.txt"}
    - {role: author, work: Ihya, title: "Ihya 25, Anger and Envy", path: "github:RonRaifer/BERT-Ghazali/Data/Original/ts1/j3-k05.txt"}
    - {role: author, work: Ihya, title: "Ihya 26, The World", path: "github:RonRaifer/BERT-Ghazali/Data/Original/ts1/j3-k06.txt"}
    - {role: author, work: Ihya, title: "Ihya 27, Avarice", path: "github:RonRaifer/BERT-Ghazali/Data/Original/ts1/j3-k07.txt"}
    - {role: author, work: Ihya, title: "Ihya 28, Status and Ostentation", path: "github:RonRaifer/BERT-Ghazali/Data/Original/ts1/j3-k08.txt"}
    - {role: author, work: Ihya, title: "Ihya 29, Pride", path: "github:RonRaifer/BERT-Ghazali/Data/Original/ts1/j3-k09.txt"}
    - {role: author, work: Ihya, title: "Ihya 30, Delusion", path: "github:RonRaifer/BERT-Ghazali/Data/Original/ts1/j3-k10.txt"}
    - {role: author, work: Ihya, title: "Ihya 31, Repentance", path: "github:RonRaifer/BERT-Ghazali/Data/Original/ts1/j4-k01.txt"}
    - {role: author, work: Ihya, title: "Ihya 32, Patience and Gratitude", path: "github:RonRaifer/BERT-Ghazali/Data/Original/ts1/j4-k02.txt"}
    - {role: author, work: Ihya, title: "Ihya 33, Fear and Hope", path: "github:RonRaifer/BERT-Ghazali/Data/Original/ts1/j4-k03.txt"}
    - {role: author, work: Ihya, title: "Ihya 34, Poverty and Abstinence", path: "github:RonRaifer/BERT-Ghazali/Data/Original/ts1/j4-k04.txt"}
    - {role: author, work: Ihya, title: "Ihya 35, Unity and Trust", path: "github:RonRaifer/BERT-Ghazali/Data/Original/ts1/j4-k05.txt"}
    - {role: author, work: Ihya, title: "Ihya 36, Love and Longing", path: "github:RonRaifer/BERT-Ghazali/Data/Original/ts1/j4-k06.txt"}
    - {role: author, work: Ihya, title: "Ihya 37, Intention and Sincerity", path: "github:RonRaifer/BERT-Ghazali/Data/Original/ts1/j4-k07-old.txt"}
    - {role: author, work: Ihya, title: "Ihya 38, Vigilance", path: "github:RonRaifer/BERT-Ghazali/Data/Original/ts1/j4-k08.txt"}
    - {role: author, work: Ihya, title: "Ihya 39, Meditation", path: "github:RonRaifer/BERT-Ghazali/Data/Original/ts1/j4-k09.txt"}
    - {role: author, work: Ihya, title: "Ihya 40, Remembrance of Death", path: "github:RonRaifer/BERT-Ghazali/Data/Original/ts1/j4-k10.txt"}
    - {role: other, title: "Ayyuha al-Walad", path: "github:RonRaifer/BERT-Ghazali/Data/Original/ts2/2f.txt"}
    - {role: other, title: "Sirr al-Alamayn", path: "github:RonRaifer/BERT-Ghazali/Data/Original/ts2/3a.txt"}
    - {role: other, title: "al-Risala al-Laduniyya", path: "github:RonRaifer/BERT-Ghazali/Data/Original/ts2/3b.txt"}
    - {role: other, title: "Mi'raj al-Salikin", path: "github:RonRaifer/BERT-Ghazali/Data/Original/ts2/3d.txt"}
    - {role: other, title: "al-Durra al-Fakhira", path: "github:RonRaifer/BERT-Ghazali/Data/Original/ts2/3e.txt"}
    - {role: other, title: "Risalat al-Tayr", path: "github:RonRaifer/BERT-Ghazali/Data/Original/ts2/3f.txt"}
    - {role: other, title: "al-Madnun al-Saghir", path: "github:RonRaifer/BERT-Ghazali/Data/Original/ts2/3g.txt"}
    - {role: other, title: "Ma'arij al-Quds", path: "github:RonRaifer/BERT-Ghazali/Data/Original/ts2/3h.txt"}
    - {role: other, title: "Khulasat al-Tasanif", path: "github:RonRaifer/BERT-Ghazali/Data/Original/ts2/3i.txt"}
    - {role: questioned, title: "al-Mankhul", path: "github:RonRaifer/BERT-Ghazali/Data/Original/ts3/500.txt"}
    - {role: questioned, title: "al-Mustasfa", path: "github:RonRaifer/BERT-Ghazali/Data/Original/ts3/600.txt"}
    - {role: questioned, title: "Fada'ih al-Batiniyya", path: "github:RonRaifer/BERT-Ghazali/Data/Original/ts3/700.txt"}
    - {role: questioned, title: "Faysal al-Tafriqa", path: "github:RonRaifer/BERT-Ghazali/Data/Original/ts3/800.txt"}
    - {role: questioned, title: "al-Iqtisad", path: "github:RonRaifer/BERT-Ghazali/Data/Original/ts3/900.txt"}
    - {role: questioned, title: "Iljam al-Awamm", path: "github:RonRaifer/BERT-Ghazali/Data/Original/ts3/950.txt"}
    - {role: questioned, title: "Tahafut al-Falasifa", path: "github:RonRaifer/BERT-Ghazali/Data/Original/ts3/960.txt"}
    - {role: questioned, title: "al-Madnun", path: "github:RonRaifer/BERT-Ghazali/Data/Original/ts3/980.txt"}
    - {role: questioned, title: "Kimiya-yi Sa'adat", path: "github:RonRaifer/BERT-Ghazali/Data/Original/ts3/970.txt"}
    - {role: questioned, title: "Mishkat al-Anwar", path: "github:RonRaifer/BERT-Ghazali/Data/Original/ts3/990.txt"}
